package gudel.fast;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import weka.classifiers.trees.J48;
import weka.core.Utils;

/** Grows one unpruned C4.5 tree. */
final class Grower {

  // A test competes if its gain is not below the average by more than this.
  private static final double GAIN_SLACK = 1e-3;

  /** With no missing values and no weights, no row is ever split into fractions. */
  final boolean countsAreWhole;

  final Divider divider;

  private final Columns data;
  private final J48 options;
  private final boolean[] isDrawn;
  private final Sample everything;
  private final NumericSearch numeric;
  private final boolean[] countsInAverage;

  Grower(Columns data, int[] drawn, double[] weightOfRow, J48 options) {
    this.data = data;
    this.options = options;
    isDrawn = drawnAmong(data, drawn);
    Sample labelled = Sample.labelled(data, drawn, weightOfRow);
    // J48 counts rows in places, so to it a weight of 2 is not two copies.
    countsAreWhole =
        labelled.isWholeIn(data)
            && (weightOfRow == null || Arrays.stream(drawn).allMatch(r -> weightOfRow[r] == 1));
    if (countsAreWhole) {
      int[] copies = labelled.copies(data);
      everything = Sample.withCopies(copies);
      numeric = new PresortedSearch(data, new BestCut(options), copies, everything.size());
      divider = new InPlaceDivider(data, everything.size());
    } else {
      everything = labelled;
      numeric = new ResortingSearch(data, new BestCut(options), everything.size());
      divider = new Divider(data);
    }
    countsInAverage = withFewLabels(drawn.length);
  }

  Node grow() {
    return grow(everything);
  }

  private Node grow(Sample sample) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    Node node = new Node();
    node.sample = sample;
    node.counts = Counts.of(data, sample);
    node.isEmpty = Utils.eq(node.counts.total, 0);
    Candidate best = isFinal(node.counts) ? null : bestCandidate(sample, node.counts);
    if (best == null) {
      return node;
    }
    node.test = testOf(best);
    if (best.counts != null) {
      node.counts = best.counts;
      node.counts.addMissing(data, sample, best.attribute);
    }
    Sample[] parts = divider.divide(node.test, sample, data.complete ? null : node.counts.shares());
    numeric.divide(parts);
    node.children = new Node[parts.length];
    for (int branch = 0; branch < parts.length; branch++) {
      node.children[branch] = grow(parts[branch]);
    }
    if (best.counts == null) {
      node.counts = Counts.across(node.children, node.counts);
    }
    return node;
  }

  private boolean isFinal(Counts counts) {
    return Utils.sm(counts.total, 2 * options.getMinNumObj())
        || Utils.eq(counts.total, counts.majority());
  }

  /** The highest gain ratio among the tests with at least the average gain. */
  private Candidate bestCandidate(Sample sample, Counts counts) {
    Candidate[] candidates = new Candidate[data.values.length];
    double gains = 0;
    int counted = 0;
    numeric.enter(counts);
    for (int a = 0; a < candidates.length; a++) {
      candidates[a] =
          data.isNumeric(a) ? numeric.best(a, sample, counts) : byLabel(a, sample, counts);
      if (candidates[a] != null && countsInAverage[a]) {
        gains += candidates[a].gain;
        counted++;
      }
    }
    Candidate best = null;
    for (int a = 0; counted > 0 && a < candidates.length; a++) {
      Candidate candidate = candidates[a];
      if (candidate != null
          && candidate.gain >= gains / counted - GAIN_SLACK
          && Utils.gr(candidate.gainRatio, best == null ? 0 : best.gainRatio)) {
        best = candidate;
      }
    }
    return best;
  }

  private Candidate byLabel(int attribute, Sample sample, Counts all) {
    Test test = new Test(attribute, data.labelCounts[attribute], Double.NaN);
    Counts counts = test.known(data, sample);
    double terms = 0;
    int largeBranches = 0;
    for (int branch = 0; branch < counts.ofBranch.length; branch++) {
      if (counts.ofBranch[branch] != 0) {
        for (int k = 0; k < data.classes; k++) {
          terms += Entropy.term(counts.cells[branch * data.classes + k]);
        }
        terms -= Entropy.term(counts.ofBranch[branch]);
        largeBranches += Utils.grOrEq(counts.ofBranch[branch], options.getMinNumObj()) ? 1 : 0;
      }
    }
    if (largeBranches < 2) {
      return null;
    }
    double before = Entropy.before(counts.ofClass, counts.total);
    double gain = Entropy.gain(before, terms, counts.total, all.total);
    double ratio = Entropy.gainRatio(gain, counts.ofBranch, counts.total, all.total);
    return new Candidate(attribute, gain, ratio, Double.NaN, counts);
  }

  private Test testOf(Candidate chosen) {
    int attribute = chosen.attribute;
    if (!data.isNumeric(attribute)) {
      return new Test(attribute, data.labelCounts[attribute], Double.NaN);
    }
    if (options.getDoNotMakeSplitPointActualValue()) {
      return new Test(attribute, 2, chosen.midpoint);
    }
    // The threshold is the largest value below the midpoint in the whole training set.
    Ranking ranking = data.ranking(attribute);
    int place = ranking.starts[ranking.lastAtMost(chosen.midpoint) + 1] - 1;
    while (!isDrawn[ranking.rows[place]]) {
      place--;
    }
    return new Test(attribute, 2, data.values[attribute][ranking.rows[place]]);
  }

  /** An attribute with nearly as many labels as rows would inflate the average, unless all do. */
  private boolean[] withFewLabels(int rows) {
    boolean[] few = new boolean[data.values.length];
    boolean any = false;
    for (int a = 0; a < few.length; a++) {
      few[a] = data.isNumeric(a) || Utils.sm(data.labelCounts[a], 0.3 * rows);
      any |= few[a];
    }
    if (!any) {
      Arrays.fill(few, true);
    }
    return few;
  }

  /** An unlabelled row counts too, as it can supply a threshold. */
  private static boolean[] drawnAmong(Columns data, int[] drawn) {
    boolean[] isDrawn = new boolean[data.labels.length];
    for (int row : drawn) {
      isDrawn[row] = true;
    }
    return isDrawn;
  }
}
