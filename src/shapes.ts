// V8 forgets the shape of a class when its last instance is collected, and with it all optimised code that knew the
// shape. Between two cuts nothing is alive, so after a pause the next would take twice as long. One of each is kept.

const specimens: object[] = [];
let isCollecting = false;

/** Marks an instance on a hot path that the result of a cut doesn't hold on to. */
export function keepShape<Instance extends object>(instance: Instance): Instance {
  if (isCollecting) specimens.push(instance);
  return instance;
}

/** Keeps a job's result and its marked instances for good, so it must not be a job on anybody's text. */
export function collectShapes(job: () => object): void {
  isCollecting = true;
  try {
    keepShape(job());
  } finally {
    isCollecting = false;
  }
}
