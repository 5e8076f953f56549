// The part of d3 that the page uses. Debian packages no types for it.

declare namespace d3 {
  type Value<D, V> = V | ((datum: D, index: number) => V);

  interface Selection<D = unknown> {
    append(name: string): Selection<D>;
    selectAll(selector: string): Selection;
    data<E>(data: E[], key?: (datum: E) => number): Selection<E>;
    join(name: string): Selection<D>;
    attr(name: string, value: Value<D, string | number | boolean | null>): this;
    style(name: string, value: Value<D, string | number | null>): this;
    classed(name: string, value: Value<D, boolean>): this;
    text(value: Value<D, string>): this;
    on(type: string, listener: (datum: D) => void): this;
    call(action: (selection: this) => void): this;
    remove(): this;
    node(): HTMLElement;
    nodes(): HTMLElement[];
  }

  interface Scale {
    (value: number): number;
    invert(value: number): number;
    nice(): this;
  }

  interface Axis {
    (selection: Selection): void;
    ticks(count: number): this;
    tickValues(values: number[]): this;
    tickFormat(format: (value: number) => string): this;
    tickSize(size: number): this;
    tickSizeOuter(size: number): this;
    tickPadding(padding: number): this;
  }

  const event: MouseEvent;
  function select(target: string | Element): Selection;
  function mouse(container: Element): [number, number];
  function scaleLinear(domain: number[], range: number[]): Scale;
  function scaleLog(domain: number[], range: number[]): Scale;
  function axisBottom(scale: Scale): Axis;
  function axisTop(scale: Scale): Axis;
  function axisLeft(scale: Scale): Axis;
  function format(specifier: string): (value: number) => string;
  function range(start: number, stop?: number, step?: number): number[];
  function max<T>(values: T[], valueOf: (value: T) => number): number | undefined;
  function sum<T>(values: T[], valueOf: (value: T) => number): number;
}
