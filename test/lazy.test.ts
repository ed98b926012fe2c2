import { expect, it, vi } from "vitest";
import { withLazyFields } from "../src/lazy.ts";

it("works a field out only when it is read", () => {
  const costly = vi.fn(() => 2);
  const object = withLazyFields({ cheap: 1, costly });
  expect([object.cheap, Object.keys(object), costly.mock.calls]).toEqual([1, ["cheap", "costly"], []]);
  expect(object.costly).toBe(2);
});

it("is copied, cloned and written like plain data", () => {
  const object = withLazyFields({ first: () => [1], second: null, third: () => "c" });
  const plain = { first: [1], second: null, third: "c" };
  expect({ ...object }).toStrictEqual(plain);
  expect(structuredClone(object)).toStrictEqual(plain);
  expect(JSON.stringify(object)).toBe(JSON.stringify(plain));
});

it("shares its getters, so that none holds on to an object's work", () => {
  const objects = [1, 2].map((value) => withLazyFields({ field: () => value }));
  const [one, other] = objects.map((object) => Object.getOwnPropertyDescriptor(object, "field")?.get);
  expect(one).toBeTypeOf("function");
  expect(one).toBe(other);
  expect(objects).toEqual([{ field: 1 }, { field: 2 }]);
});
