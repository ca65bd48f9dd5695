package gudel.fast;

/** Brings a node's rows into the order of a numeric attribute, and searches it for a cut. */
interface NumericSearch {

  /** Announces the node that the next searches are for. */
  default void enter(Counts counts) {}

  /**
   * The attribute's best cut, or null.
   *
   * @param start the number of rows in the nodes to the left, for a search that keeps all in a list
   */
  Candidate best(int attribute, Sample sample, Counts counts, int start);

  /** Announces that the node is being divided. */
  default void divide(Sample[] parts, int start) {}
}
