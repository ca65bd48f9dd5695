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
  void copyTo(Tree tree, int place, Node parent, int branch, boolean laplace) {
    if (isLeaf()) {
      boolean borrows = isEmpty && parent != null;
      Counts answering = borrows ? parent.counts : counts;
      double[] distribution = answering.distribution(borrows ? branch : -1, laplace);
      tree.setLeaf(place, new Tree.Leaf(distribution, counts.ofClass));
      return;
    }
    int first = tree.setTest(place, test);
    for (int b = 0; b < children.length; b++) {
      children[b].copyTo(tree, first + b, this, b, laplace);
      double share = children[b].isEmpty ? Tree.NO_SHARE : counts.ofBranch[b] / counts.total;
      tree.setShare(first + b, share);
    }
  }
}
