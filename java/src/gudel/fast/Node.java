package gudel.fast;

/** A node of a C4.5 tree that is being grown or pruned. */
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

  /** The root has no parent. */
  Tree finished(Node parent, int branch, boolean laplace) {
    if (isLeaf()) {
      boolean borrows = isEmpty && parent != null;
      Counts answering = borrows ? parent.counts : counts;
      return Tree.leaf(answering.distribution(borrows ? branch : -1, laplace), counts.ofClass);
    }
    Tree[] subtrees = new Tree[children.length];
    double[] shares = new double[children.length];
    for (int b = 0; b < children.length; b++) {
      subtrees[b] = children[b].finished(this, b, laplace);
      shares[b] = children[b].isEmpty ? Tree.NO_SHARE : counts.ofBranch[b] / counts.total;
    }
    return Tree.fork(test, subtrees, shares, Tree.Mixing.OF_WEIGHTS);
  }
}
