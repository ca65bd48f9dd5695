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

  boolean isLeaf() {
    return test == null;
  }

  void makeLeaf() {
    test = null;
    children = null;
  }
}
