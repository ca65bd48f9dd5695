package gudel.fast;

/** Where no value is missing, each branch can get a stretch of its parent's rows. */
final class InPlaceDivider extends Divider {

  private final Sample spare;

  /** For samples of at most so many rows. */
  InPlaceDivider(Columns data, int rows) {
    super(data);
    spare = new Sample(rows);
  }

  @Override
  Sample[] divide(Test test, Sample sample, double[] shares) {
    if (!Double.isNaN(test.threshold)) {
      return cut(data.values[test.attribute], test.threshold, sample);
    }
    Sample[] parts = super.divide(test, sample, shares);
    for (int branch = 0, from = sample.from; branch < parts.length; branch++) {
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
}
