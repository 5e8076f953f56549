// What tools/html/*.cpp writes into a page. Times are nanoseconds.

/** Numbers by name and row. A column of zeros is left out. */
type Columns = Record<string, number[] | undefined>;

/** A function, a stage or, at index 0, the whole run. */
interface Label {
  name: string;
  /** A FunctionKind. */
  kind: number;
  signature?: string;
  location?: string;
  partial?: boolean;
}

/** The first and last rank of a cell. */
type RankBin = [number, number];

interface HeatData {
  bins: RankBin[];
  rows: Columns;
  cells: Columns;
}

interface MatrixData {
  bins: RankBin[];
  cells: Columns;
}

interface PageData {
  title: string;
  comparison?: boolean;
  timed: boolean;
  /** Seconds since 1970. */
  started?: number;
  facts: {text: string}[];
  findings: {before: string; label: number; after: string; warning: boolean}[];
  labels: Label[];
  /** In these three, row 0 is the whole run, and a row comes after its `parent`. */
  paths: Columns;
  functions: Columns;
  stages?: Columns;
  heat?: HeatData;
  matrix?: MatrixData;
}
