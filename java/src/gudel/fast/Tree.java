package gudel.fast;

import gudel.Predictions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** A tree as arrays by node. It keeps no training rows, and is walked once for all classes. */
public final class Tree implements Learner.Model {

  /** What a branch's share multiplies where a value is missing. The two round differently. */
  enum Mixing {
    /** The row's weight on its way down, as in J48. */
    OF_WEIGHTS,
    /** The branch's answer on its way up, as in RandomTree. */
    OF_ANSWERS
  }

  /** Without a distribution, it fails when it is asked, as Weka's does. Only J48 keeps counts. */
  static final class Leaf {
    private final double[] distribution;
    private final double[] counts;
    private final int ballot;

    Leaf(double[] distribution, double[] counts) {
      this.distribution = distribution;
      this.counts = counts;
      ballot = distribution == null ? -1 : Predictions.ballot(distribution);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Leaf
          && Arrays.equals(distribution, ((Leaf) other).distribution)
          && Arrays.equals(counts, ((Leaf) other).counts);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(distribution) + Arrays.hashCode(counts);
    }
  }

  static final int ROOT = 0;

  /** The share of a branch that no training row took. Its leaf gives its parent's answer. */
  static final double NO_SHARE = Double.NaN;

  // Enough rows walk side by side that no step waits for another, and few enough to stay cached.
  private static final int WALKERS = 256;

  private final Mixing mixing;
  private int size = 1;

  /** A node's children are adjacent. A leaf has 0. */
  private int[] firstChildren = new int[1];

  private int[] branches = new int[1];
  private int[] attributes = new int[1];
  private double[] thresholds = new double[1];
  private double[] shares = new double[1];
  private Leaf[] leaves = new Leaf[1];

  Tree(Mixing mixing) {
    this.mixing = mixing;
  }

  /**
   * The mixing's name. Then, level by level: each node's share, and its leaf's number or else minus
   * its branches; each test's attribute and threshold; each different leaf's two arrays.
   */
  @Override
  public Object[] parts() {
    int[] order = new int[size];
    int[] kinds = new int[size];
    Map<Leaf, Integer> numbers = new LinkedHashMap<>();
    for (int i = 0, known = 1; i < size; i++) {
      Leaf leaf = leaves[order[i]];
      kinds[i] =
          leaf == null ? -branches[order[i]] : numbers.computeIfAbsent(leaf, k -> numbers.size());
      for (int branch = 0; branch < -kinds[i]; branch++) {
        order[known++] = firstChildren[order[i]] + branch;
      }
    }
    int[] tests = IntStream.of(order).filter(node -> leaves[node] == null).toArray();
    return new Object[] {
      mixing.name(),
      IntStream.of(order).mapToDouble(node -> shares[node]).toArray(),
      kinds,
      IntStream.of(tests).map(node -> attributes[node]).toArray(),
      IntStream.of(tests).mapToDouble(node -> thresholds[node]).toArray(),
      numbers.keySet().stream().map(leaf -> leaf.distribution).toArray(double[][]::new),
      numbers.keySet().stream().map(leaf -> leaf.counts).toArray(double[][]::new)
    };
  }

  public static Tree of(Object[] parts) {
    Tree tree = new Tree(Mixing.valueOf((String) parts[0]));
    int[] kinds = (int[]) parts[2];
    Leaf[] different = new Leaf[((double[][]) parts[5]).length];
    Arrays.setAll(different, i -> new Leaf(((double[][]) parts[5])[i], ((double[][]) parts[6])[i]));
    tree.makeRoom(kinds.length);
    tree.shares = (double[]) parts[1];
    for (int node = 0, test = 0; node < kinds.length; node++) {
      if (kinds[node] >= 0) {
        tree.setLeaf(node, different[kinds[node]]);
      } else {
        int attribute = ((int[]) parts[3])[test];
        tree.setTest(node, new Test(attribute, -kinds[node], ((double[]) parts[4])[test++]));
      }
    }
    return tree;
  }

  void setLeaf(int node, Leaf leaf) {
    leaves[node] = leaf;
  }

  /** The node's part of a row that lacks its parent's value. */
  void setShare(int node, double share) {
    shares[node] = share;
  }

  /** Adds a node for each branch, and returns the first. */
  int setTest(int node, Test test) {
    firstChildren[node] = size;
    branches[node] = test.branches;
    attributes[node] = test.attribute;
    thresholds[node] = test.threshold;
    size += test.branches;
    if (size > leaves.length) {
      makeRoom(size + size / 2 + 64);
    }
    return firstChildren[node];
  }

  private void makeRoom(int nodes) {
    firstChildren = Arrays.copyOf(firstChildren, nodes);
    branches = Arrays.copyOf(branches, nodes);
    attributes = Arrays.copyOf(attributes, nodes);
    thresholds = Arrays.copyOf(thresholds, nodes);
    shares = Arrays.copyOf(shares, nodes);
    leaves = Arrays.copyOf(leaves, nodes);
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    write(data, rows, out, offset, false);
  }

  @Override
  public void countLeaves(Columns data, int[] rows, double[] out, int offset) {
    write(data, rows, out, offset, true);
  }

  @Override
  public int[] ballots(Columns data, int[] rows) {
    int[] ballots = ends(data, rows);
    for (int i = 0; i < rows.length; i++) {
      int end = ballots[i];
      ballots[i] =
          leaves[end] != null
              ? leaves[end].ballot
              : Predictions.ballot(answer(end, data, rows[i], 1, false));
    }
    return ballots;
  }

  private void write(Columns data, int[] rows, double[] out, int offset, boolean asCounts) {
    int[] ends = ends(data, rows);
    for (int i = 0; i < rows.length; i++) {
      double[] answer = answer(ends[i], data, rows[i], 1, asCounts);
      System.arraycopy(answer, 0, out, offset + i * data.classes, data.classes);
    }
  }

  /** For each row its leaf, or the node that asks for a value which it lacks. */
  private int[] ends(Columns data, int[] rows) {
    int[] nodes = new int[rows.length];
    int[] walkers = new int[Math.min(WALKERS, rows.length)];
    int count = 0;
    for (int next = 0; leaves[ROOT] == null && (next < rows.length || count > 0); ) {
      while (count < WALKERS && next < rows.length) {
        walkers[count++] = next++;
      }
      count = step(data.values, rows, nodes, walkers, count);
    }
    return nodes;
  }

  /** Takes each walker one level down. Keeps those that can go on, and returns their number. */
  private int step(double[][] values, int[] rows, int[] nodes, int[] walkers, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int place = walkers[i];
      int node = nodes[place];
      int branch = Test.branchOf(values[attributes[node]][rows[place]], thresholds[node]);
      if (branch != Test.MISSING) {
        int child = firstChildren[node] + branch;
        nodes[place] = child;
        walkers[kept] = place;
        kept += -firstChildren[child] >>> 31;
      }
    }
    return kept;
  }

  /** The distribution or the counts, times the weight. The caller must not change it. */
  private double[] answer(int node, Columns data, int row, double weight, boolean asCounts) {
    while (leaves[node] == null) {
      int branch = Test.branchOf(data.values[attributes[node]][row], thresholds[node]);
      if (branch == Test.MISSING) {
        return mixture(node, data, row, weight, asCounts);
      }
      node = firstChildren[node] + branch;
    }
    double[] own = asCounts ? leaves[node].counts : leaves[node].distribution;
    if (own == null) {
      throw new IllegalArgumentException("A row reached a leaf whose training rows weigh nothing.");
    }
    if (weight == 1) {
      return own;
    }
    double[] scaled = new double[data.classes];
    for (int k = 0; k < scaled.length; k++) {
      scaled[k] = weight * own[k];
    }
    return scaled;
  }

  private double[] mixture(int node, Columns data, int row, double weight, boolean asCounts) {
    double[] sum = new double[data.classes];
    for (int child = firstChildren[node]; child < firstChildren[node] + branches[node]; child++) {
      if (!Double.isNaN(shares[child])) {
        double down = mixing == Mixing.OF_WEIGHTS ? shares[child] * weight : 1;
        double up = mixing == Mixing.OF_ANSWERS ? shares[child] : 1;
        double[] part = answer(child, data, row, down, asCounts);
        for (int k = 0; k < sum.length; k++) {
          sum[k] += up * part[k];
        }
      }
    }
    return sum;
  }
}
