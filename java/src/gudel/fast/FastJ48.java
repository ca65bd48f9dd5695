package gudel.fast;

import weka.classifiers.trees.J48;

/** C4.5 as Weka's J48 does it: grow, collapse, prune. */
final class FastJ48 implements Learner {

  private final J48 options;

  FastJ48(J48 options) {
    this.options = options;
  }

  /** Combinations that J48 refuses or warns of are left to it, so that its words reach the user. */
  static boolean covers(J48 tree) {
    float confidence = tree.getConfidenceFactor();
    boolean pruningIsSound =
        tree.getUnpruned()
            ? tree.getSubtreeRaising() && confidence == 0.25f
            : confidence > 0 && confidence <= 0.5f;
    return pruningIsSound
        && !tree.getBinarySplits()
        && !tree.getReducedErrorPruning()
        && tree.getMinNumObj() >= 1
        && tree.getNumFolds() == 3
        && tree.getSeed() == 1;
  }

  @Override
  public Model train(Columns data, int[] drawn, double[] weightOfRow, int seed) {
    Grower grower = new Grower(data, drawn, weightOfRow, options);
    Node root = grower.grow();
    if (options.getCollapseTree()) {
      Pruner.collapse(root);
    }
    if (!options.getUnpruned()) {
      float confidence = options.getConfidenceFactor();
      new Pruner(data, confidence, options.getSubtreeRaising(), grower).prune(root);
    }
    Tree tree = new Tree(Tree.Mixing.OF_WEIGHTS);
    root.copyTo(tree, Tree.ROOT, null, -1, options.getUseLaplace());
    return tree;
  }
}
