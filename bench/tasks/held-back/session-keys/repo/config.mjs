export const config = {
  signWith: "key_52ee",
  // Every key whose sessions are valid, the signing key included.
  accept: ["key_52ee", "key_11b0"],
  lifetimeSeconds: 86400,
};
