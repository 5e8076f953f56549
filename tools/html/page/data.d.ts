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
  folded?: boolean;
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

/** A row of tools/report/source_listing.h. */
interface ListingRow {
  kind: 'file' | 'caveat' | 'loop' | 'line' | 'outside' | 'rest';
  text: string;
  line?: number;
  self?: number;
  error?: number;
}

interface Listing {
  label: number;
  rows: ListingRow[];
}

interface HeaderData {
  title: string;
  /** Seconds since 1970. */
  started?: number;
  facts: {text: string}[];
  findings: {before: string; label: number; after: string; warning: boolean}[];
}

/** `scaling` is what `tickwood scale --format json` writes, so its times are seconds. */
interface ScalingData extends HeaderData {
  scaling: {
    mode: 'strong' | 'weak';
    unit: string;
    runs: {file: string; workers: number; wall_time: number; speedup: number; efficiency: number}[];
    functions: {name: string; self: number[]; ideal: number[]; lost: number; stops_at?: number}[];
  };
}

interface PageData extends HeaderData {
  comparison?: boolean;
  timed: boolean;
  ranks?: number;
  /** By the columns `totalNoiseKind` and `selfNoiseKind` of a comparison. */
  noiseReasons?: string[];
  labels: Label[];
  /** In these three, row 0 is the whole run, and a row comes after its `parent`. */
  paths: Columns;
  functions: Columns;
  stages?: Columns;
  listings?: Listing[];
  heat?: HeatData;
  matrix?: MatrixData;
}
