package gudel.fast;

import weka.core.Utils;

/**
 * For missing values and weights, which make fractions. Their sums depend on the order of the rows,
 * so each node's rows are sorted again for each attribute, just as Weka sorts them.
 */
final class ResortingSearch implements NumericSearch {

  private final Columns data;
  private final BestCut best;
  private final UnstableSort sorter;

  ResortingSearch(Columns data, BestCut best, int rows) {
    this.data = data;
    this.best = best;
    sorter = new UnstableSort(rows);
  }

  @Override
  public Candidate best(int attribute, Sample sample, Counts counts) {
    sorter.sort(sample, data.ranking(attribute));
    double[] column = data.values[attribute];
    int[] rows = sample.rows;
    Counts ofKnown = new Counts(1, data.classes);
    int known = rows.length;
    while (known > 0 && Double.isNaN(column[rows[known - 1]])) {
      known--;
    }
    ofKnown.add(0, data, sample, 0, known);
    if (!best.prepare(ofKnown, known, counts.total)) {
      return null;
    }
    best.reset();
    double gain = best.netGain(offerCuts(column, sample, known, ofKnown));
    if (gain == 0) {
      return null;
    }
    int cut = best.position;
    Counts sides = new Counts(2, data.classes);
    sides.add(0, data, sample, 0, cut);
    sides.add(1, data, sample, cut, known);
    sides.total = sides.ofBranch[0] + sides.ofBranch[1];
    double ratio = Entropy.gainRatio(gain, sides.ofBranch, sides.total, counts.total);
    double midpoint = BestCut.midpoint(column[rows[cut - 1]], column[rows[cut]]);
    return new Candidate(attribute, gain, ratio, midpoint, sides);
  }

  /** Moves the known rows to the left one by one, and returns the number of allowed cuts. */
  private int offerCuts(double[] column, Sample sample, int known, Counts ofKnown) {
    int[] rows = sample.rows;
    double[] left = new double[data.classes];
    double[] right = ofKnown.ofClass.clone();
    double leftWeight = 0;
    double rightWeight = ofKnown.total;
    int cuts = 0;
    for (int i = 1; i < known; i++) {
      double weight = sample.weights[i - 1];
      left[data.labels[rows[i - 1]]] += weight;
      right[data.labels[rows[i - 1]]] -= weight;
      leftWeight += weight;
      rightWeight -= weight;
      if (column[rows[i - 1]] + BestCut.LEAST_GAP < column[rows[i]]
          && Utils.grOrEq(leftWeight, best.leastSide)
          && Utils.grOrEq(rightWeight, best.leastSide)) {
        cuts++;
        best.offer(withSide(withSide(0, left, leftWeight), right, rightWeight), leftWeight, i);
      }
    }
    return cuts;
  }

  private static double withSide(double terms, double[] side, double weight) {
    for (double ofClass : side) {
      terms += Entropy.term(ofClass);
    }
    return terms - Entropy.term(weight);
  }
}
