package gudel.fast;

/**
 * For missing values and weights, which make fractions. Their sums depend on the order of the rows,
 * so each node's rows are sorted again for each attribute, just as Weka sorts them.
 */
final class ResortingSearch implements NumericSearch {

  private final Columns data;
  private final CutSearch search;

  ResortingSearch(Columns data, CutSearch search) {
    this.data = data;
    this.search = search;
  }

  @Override
  public Candidate best(int attribute, Sample sample, Counts counts, int start) {
    sample.sortBy(data.ranking(attribute));
    double[] column = data.values[attribute];
    int[] rows = sample.rows;
    Counts ofKnown = new Counts(1, data.classes);
    int known = 0;
    for (; known < rows.length && !Double.isNaN(column[rows[known]]); known++) {
      ofKnown.add(0, data.labels[rows[known]], sample.weights[known]);
    }
    if (!search.prepare(ofKnown, known, counts.total)) {
      return null;
    }
    search.rewind(ofKnown);
    for (int i = 1; i < known; i++) {
      search.moveLeft(data.labels[rows[i - 1]], sample.weights[i - 1]);
      if (column[rows[i - 1]] + CutSearch.LEAST_GAP < column[rows[i]]) {
        search.offer(i);
      }
    }
    double gain = search.gain();
    if (gain == 0) {
      return null;
    }
    int cut = search.bestPosition();
    Counts sides = new Counts(2, data.classes);
    for (int i = 0; i < known; i++) {
      sides.add(i < cut ? 0 : 1, data.labels[rows[i]], sample.weights[i]);
    }
    sides.total = sides.ofBranch[0] + sides.ofBranch[1];
    double ratio = Entropy.gainRatio(gain, sides.ofBranch, sides.total, counts.total);
    double midpoint = CutSearch.midpoint(column[rows[cut - 1]], column[rows[cut]]);
    return new Candidate(attribute, gain, ratio, midpoint, sides);
  }
}
