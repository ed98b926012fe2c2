export const STYLE = `
:root {
  color-scheme: light dark;
  --ground: light-dark(#f6f5f1, #151719); --paper: light-dark(#fff, #1d2023); --rule: light-dark(#e0ded6, #32363b);
  --ink: light-dark(#21252a, #e4e6e8); --muted: light-dark(#686d74, #979da5); --faint: light-dark(#cfcdc4, #4a5057);
  --gain: light-dark(#1f7a5a, #62c9a0); --loss: light-dark(#b3392f, #f08d83);
}
* { box-sizing: border-box; margin: 0; padding: 0 }
body { max-width: 1240px; margin: auto; padding: 28px 20px; background: var(--ground); color: var(--ink);
  font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums }
header, figcaption { display: flex; flex-wrap: wrap; gap: 2px 20px; align-items: baseline; justify-content: space-between }
h1 { font-size: 20px } h1 span { font-weight: 400 } h2 { font-size: 14px }
h1 span, header p, dt, .detail, figcaption span, small, footer, thead, .empty p { color: var(--muted) }
.detail, figcaption span, small, footer, thead { font-size: 12px }
main, .tiles, .charts { display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr) }
main { margin-top: 20px }
.tiles { grid-template-columns: repeat(auto-fit, minmax(230px, 1fr)) }
@media (min-width: 860px) { .charts { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) } }
.tile, figure, section { padding: 16px 18px; background: var(--paper); border: 1px solid var(--rule); border-radius: 8px }
dt + dd { font-size: 30px; font-weight: 600; letter-spacing: -.02em }
.gain { color: var(--gain) } .loss { color: var(--loss) }
figure { display: flex; flex-direction: column } figcaption { margin-bottom: 12px }
ol { list-style: none } b { font-weight: 400 }
i { display: block; border-radius: 2px } .with { background: var(--gain) } .without { background: var(--faint) }
figcaption i { display: inline-block; width: 9px; height: 9px; margin: 0 5px 0 8px }
.columns { flex: 1; display: flex; gap: 1%; min-height: 180px; border-top: 1px dashed var(--rule) }
.columns li { flex: 1; display: grid; grid-template: 1fr 22px / minmax(0, 1fr) }
.columns span { display: flex; gap: 2px; align-items: end; justify-content: center; border-bottom: 1px solid var(--rule) }
.columns i { flex: 1; max-width: 44px; height: var(--size) }
.columns b { place-self: end center; white-space: nowrap; font-size: 11px; color: var(--muted) }
.bars li { display: flex; flex-direction: column-reverse; margin-bottom: 12px }
.bars b { display: flex; gap: 12px; align-items: baseline; justify-content: space-between; overflow-wrap: anywhere }
.bars small { white-space: nowrap } .bars i { width: var(--size); height: 7px; margin-top: 2px }
section { overflow-x: auto; padding-block: 8px } .empty { padding: 64px 20px; text-align: center }
table { width: 100%; border-collapse: collapse; white-space: nowrap; font-size: 13px }
th, td { padding: 7px 0 7px 16px; text-align: right; font-weight: inherit }
th:nth-child(-n + 2) { text-align: left } th:first-child { padding-left: 0 }
tbody tr, tfoot { border-top: 1px solid var(--rule) } tfoot { font-weight: 600 }
`;
