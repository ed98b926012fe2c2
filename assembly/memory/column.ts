import { allocate, allocateFilled } from "./arena";

/** A growing list of numbers. The host reads the first two fields to copy a result out. */
@unmanaged
export class Column<T> {
  data: usize;
  length: u32;
  capacity: u32;

  /** Starts empty in the scratch of the current call. */
  open(capacity: u32): void {
    this.length = 0;
    this.capacity = capacity + 16;
    this.data = allocate(<u64>this.capacity * sizeof<T>());
  }

  openZeroed(length: u32): void {
    this.length = this.capacity = length;
    this.data = allocateFilled(<u64>length * sizeof<T>(), 0);
  }


  @inline @operator("[]") get(index: u32): T {
    return load<T>(this.data + index * sizeof<T>());
  }


  @inline @operator("[]=") set(index: u32, value: T): void {
    store<T>(this.data + index * sizeof<T>(), value);
  }


  @inline push(value: T): void {
    if (this.length == this.capacity) this.grow();
    this.set(this.length++, value);
  }

  private grow(): void {
    const old = this.data;
    this.capacity = this.length * 2 + 16;
    this.data = allocate(<u64>this.capacity * sizeof<T>());
    memory.copy(this.data, old, this.length * sizeof<T>());
  }
}

export const COLUMN_BYTES = <i32>offsetof<Column<u32>>();
