package gudel.fast;

/** Shares a node's rows among the branches of a test, in their order. Each gets a copy. */
class Divider {

  final Columns data;

  Divider(Columns data) {
    this.data = data;
  }

  /** A row whose value is missing goes to all branches by their shares. Only it needs them. */
  Sample[] divide(Test test, Sample sample, double[] shares) {
    int[] branchAt = new int[sample.size()];
    int[] sizes = new int[test.branches];
    int missing = 0;
    for (int i = 0; i < branchAt.length; i++) {
      branchAt[i] = test.branchOf(data, sample.rows[sample.from + i]);
      if (branchAt[i] == Test.MISSING) {
        missing++;
      } else {
        sizes[branchAt[i]]++;
      }
    }
    Sample[] parts = new Sample[test.branches];
    for (int branch = 0; branch < parts.length; branch++) {
      parts[branch] = new Sample(sizes[branch] + (missing > 0 && shares[branch] > 0 ? missing : 0));
    }
    fill(parts, sample, branchAt, shares);
    return parts;
  }

  private static void fill(Sample[] parts, Sample sample, int[] branchAt, double[] shares) {
    int[] filled = new int[parts.length];
    for (int i = 0; i < branchAt.length; i++) {
      int row = sample.rows[sample.from + i];
      double weight = sample.weights[sample.from + i];
      int own = branchAt[i];
      if (own != Test.MISSING) {
        parts[own].rows[filled[own]] = row;
        parts[own].weights[filled[own]++] = weight;
        continue;
      }
      for (int branch = 0; branch < parts.length; branch++) {
        if (shares[branch] > 0) {
          parts[branch].rows[filled[branch]] = row;
          parts[branch].weights[filled[branch]++] = shares[branch] * weight;
        }
      }
    }
  }
}
