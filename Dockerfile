FROM node:20-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm pack --ignore-scripts --pack-destination /tmp \
  && npm install --global --prefix /opt/context-ledger --ignore-scripts --no-audit --no-fund /tmp/context-ledger-*.tgz

FROM node:20-slim
COPY --from=build /opt/context-ledger /usr/local
USER node
# Mount context-ledger.json here, or give --upstream.
WORKDIR /etc/context-ledger
EXPOSE 8787
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8787/context-ledger/health').then((answer) => process.exit(+!answer.ok))"]
ENTRYPOINT ["context-ledger", "serve", "--host", "0.0.0.0"]
