package gudel.fast;

/** A node of a tree that is being grown or pruned. */
final class Node {

  /** Null in a leaf. */
  Test test;

  Node[] children;
  Counts counts;

  /** The rows that reach the node. */
  Sample sample;

  /** Whether no training weight has ever reached this leaf; its parent then answers for it. */
  boolean isEmpty;

  /** Once it is pruned, the subtree's estimated errors. */
  double estimate;

  /** While a raise is tried: whether more rows reach the node. */
  boolean gainsRows;

  /** While a raise is tried: a leaf's counts with those rows. */
  Counts trial;

  boolean isLeaf() {
    return test == null;
  }

  void makeLeaf() {
    test = null;
    children = null;
  }
}
