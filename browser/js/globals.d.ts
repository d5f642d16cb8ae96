// Given to the scripts by ../world.py.
declare const VOCABULARY: {
  actions: Record<string, string>;
  things: Record<string, string>;
  go_ahead: string[];
  grave: string[];
  writes: string[];
  filler: string[];
};
declare function showonceEmit(json: string): void;
