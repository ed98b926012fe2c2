export function page(on) {
  return {
    header: on("new-header") ? "compact" : "tall",
    checkoutSteps: on("one-click") ? 1 : 3,
    shippingCents: on("free-shipping") ? 0 : 495,
    thumbnailPx: on("big-thumbs") ? 320 : 160,
  };
}
