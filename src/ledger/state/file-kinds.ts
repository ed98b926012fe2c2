/** Writing here changes nothing that a check looks at. */
export function isScratch(path: string): boolean {
  return /^(?:\/private)?\/(?:tmp|var\/folders)\/[^/]*$|\/\.?claude\/(?:plans|projects)\/|\/\.gemini\/tmp\/|(?:^|\/)\.git\/[^/]*$|\/__pycache__$|\.(?:log|out|pid|bak|orig|pyc|DS_Store)$/.test(
    path,
  );
}

export function holdsProse(path: string): boolean {
  return /\.(?:mdx?|rst)$/.test(path);
}

export function holdsTests(path: string): boolean {
  return /(?:^|[/._-])(?:tests?|specs?)[/._-]|[a-z]Tests?\.\w+$/.test(path);
}
