package gudel.fast;

/** Shares a node's rows among the branches of a test. */
final class Divider {

  private final Columns data;
  private final Sample spare;

  /** For rows whose order counts. Each branch gets a copy of its own. */
  Divider(Columns data) {
    this.data = data;
    spare = null;
  }

  /** For at most so many rows with whole counts. Each branch gets a stretch of its parent's. */
  Divider(Columns data, int rows) {
    this.data = data;
    spare = new Sample(rows);
  }

  /** A row whose value is missing goes to all branches by their shares. Only it needs them. */
  Sample[] divide(Test test, Sample sample, double[] shares) {
    if (spare != null && !Double.isNaN(test.threshold)) {
      return cut(data.values[test.attribute], test.threshold, sample);
    }
    Sample[] parts = copies(test, sample, shares);
    for (int branch = 0, from = sample.from; spare != null && branch < parts.length; branch++) {
      sample.copyFrom(parts[branch], 0, from, parts[branch].size());
      parts[branch] = sample.stretch(from, from + parts[branch].size());
      from = parts[branch].to;
    }
    return parts;
  }

  /** Writes each row to both sides and advances one, so the processor has nothing to guess. */
  private Sample[] cut(double[] column, double threshold, Sample sample) {
    int[] rows = sample.rows;
    double[] weights = sample.weights;
    int left = sample.from;
    int right = 0;
    for (int i = sample.from; i < sample.to; i++) {
      int side = Test.sideOf(column[rows[i]], threshold);
      rows[left] = spare.rows[right] = rows[i];
      weights[left] = spare.weights[right] = weights[i];
      left += 1 - side;
      right += side;
    }
    sample.copyFrom(spare, 0, left, right);
    return new Sample[] {sample.stretch(sample.from, left), sample.stretch(left, sample.to)};
  }

  private Sample[] copies(Test test, Sample sample, double[] shares) {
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
