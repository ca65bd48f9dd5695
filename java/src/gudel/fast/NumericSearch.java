package gudel.fast;

/** Brings a node's rows into the order of a numeric attribute, and searches it for a cut. */
interface NumericSearch {

  /** Announces the node that the next searches are for. */
  default void enter(Counts counts) {}

  /** The attribute's best cut, or null. */
  Candidate best(int attribute, Sample sample, Counts counts);

  /** Announces that the node has been divided. */
  default void divide(Sample[] parts) {}
}
