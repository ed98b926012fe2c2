// These run inside the page, so each stands alone.

/** Milliseconds from a slider's input until the frame with the new packet has been drawn. */
export async function moveSlider([id, value]: readonly [string, number]): Promise<number> {
  const slider = document.getElementById(id) as HTMLInputElement;
  const packet = document.getElementById("packet") as HTMLElement;
  const before = packet.textContent;
  const start = performance.now();
  slider.valueAsNumber = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  while (packet.textContent === before) {
    if (performance.now() - start > 10_000) throw new Error(`The packet stayed the same with ${id} at ${value}`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((drawn) => setTimeout(drawn));
  return performance.now() - start;
}

/** The length of each frame, in milliseconds, while the conversation scrolls at a steady pace. */
export async function scrollFrames([frames, pixels]: readonly [number, number]): Promise<number[]> {
  const list = document.getElementById("conversation") as HTMLElement;
  const times: number[] = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < frames; ) {
    list.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}
