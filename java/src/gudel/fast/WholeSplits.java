package gudel.fast;

import weka.core.ContingencyTables;
import weka.core.Utils;

/** RandomTree's tests where all counts are whole, so that rows may come in any order. */
final class WholeSplits extends RandomSplits {

  private final Sides sides;
  private final Buckets buckets;

  // Of the current node. Its rows stand at the places that the buckets give them.
  private final int[] labelAt;
  private final int[] weightAt;
  private double before;

  WholeSplits(Columns data, Sample everything) {
    super(data);
    sides = new Sides(data);
    buckets = new Buckets(data.labels.length, everything.size());
    labelAt = new int[everything.size() + 1];
    weightAt = new int[labelAt.length];
  }

  @Override
  void enter(Sample sample, double[] ofClass) {
    sides.enter(ofClass);
    for (int i = 0; i < sample.size(); i++) {
      labelAt[i + 1] = data.labels[sample.rows[i]];
      weightAt[i + 1] = (int) sample.weights[i];
    }
    sides.putAllOnTheLeft();
    before = entropy(sides.terms(sides.total));
  }

  /** Moves the rows to the right from the highest value down. The lowest of equal cuts wins. */
  @Override
  Split byCut(int attribute, Sample sample) {
    Ranking ranking = data.ranking(attribute);
    buckets.fill(ranking, sample.rows);
    sides.putAllOnTheLeft();
    int leftWeight = sides.total;
    int promising = leftWeight;
    double most = 0;
    double bestTerms = -before * sides.total * ContingencyTables.log2;
    int lower = 0;
    int upper = 0;
    for (int rank = buckets.highest(), below; rank != Buckets.NONE; rank = below) {
      leftWeight -= moveToTheRight(buckets.take(rank));
      below = buckets.highest();
      if (leftWeight > 0 && leftWeight <= promising) {
        double terms = sides.terms(leftWeight);
        double gain = before - entropy(terms);
        if (gain >= most) {
          most = gain;
          bestTerms = terms;
          lower = Math.max(below, 0);
          upper = rank;
        }
        promising = leftWeight - sides.rowsToGain(bestTerms - terms);
      }
    }
    if (!Utils.gr(most, 0)) {
      return null;
    }
    Test test = between(attribute, ranking.distinct[lower], ranking.distinct[upper]);
    return new Split(test, most, null, null);
  }

  private int moveToTheRight(int first) {
    int[] right = sides.right;
    int moved = 0;
    for (int place = first; place != 0; place = buckets.next[place]) {
      right[labelAt[place]] += weightAt[place];
      moved += weightAt[place];
    }
    return moved;
  }

  private double entropy(double terms) {
    return -terms / (sides.total * ContingencyTables.log2);
  }
}
