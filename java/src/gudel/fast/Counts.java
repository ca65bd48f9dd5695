package gudel.fast;

import weka.core.Utils;

/** The weight of each class in each branch of a test. The margins are running sums of their own. */
final class Counts {

  /** Branch after branch. */
  final double[] cells;

  final double[] ofBranch;
  final double[] ofClass;
  double total;

  Counts(int branches, int classes) {
    cells = new double[branches * classes];
    ofBranch = new double[branches];
    ofClass = new double[classes];
  }

  /** A single branch, which takes no more rows. */
  private Counts(double[] ofClass, double total) {
    this.ofClass = ofClass;
    this.total = total;
    cells = ofClass;
    ofBranch = new double[] {total};
  }

  /** A sample as one branch. */
  static Counts of(Columns data, Sample sample) {
    return of(data, sample, new double[data.classes], 0);
  }

  /** These counts and more rows, as one branch. */
  Counts with(Columns data, Sample more) {
    return of(data, more, ofClass.clone(), total);
  }

  private static Counts of(Columns data, Sample sample, double[] ofClass, double total) {
    for (int i = sample.from; i < sample.to; i++) {
      ofClass[data.labels[sample.rows[i]]] += sample.weights[i];
      total += sample.weights[i];
    }
    return new Counts(ofClass, total);
  }

  /** The children as branches. Only whole numbers add up in this order as they do row by row. */
  static Counts across(Node[] children, Counts whole) {
    Counts counts = new Counts(children.length, whole.ofClass.length);
    int classes = whole.ofClass.length;
    for (int branch = 0; branch < children.length; branch++) {
      System.arraycopy(children[branch].counts.ofClass, 0, counts.cells, branch * classes, classes);
      counts.ofBranch[branch] = children[branch].counts.total;
    }
    System.arraycopy(whole.ofClass, 0, counts.ofClass, 0, classes);
    counts.total = whole.total;
    return counts;
  }

  void add(int branch, int label, double weight) {
    cells[branch * ofClass.length + label] += weight;
    ofBranch[branch] += weight;
    ofClass[label] += weight;
    total += weight;
  }

  /** Adds the rows to their {@link Columns#cells cells}. Runs of one cell add up in registers. */
  void addAll(int[] cellOfRow, Sample sample) {
    int[] rows = sample.rows;
    double[] weights = sample.weights;
    for (int i = sample.from; i < sample.to; ) {
      int own = cellOfRow[rows[i]];
      if (own < 0) {
        i++;
        continue;
      }
      int branch = own >> Columns.CLASS_BITS;
      int label = own - (branch << Columns.CLASS_BITS);
      double cell = cells[branch * ofClass.length + label];
      double inBranch = ofBranch[branch];
      double inClass = ofClass[label];
      double all = total;
      do {
        cell += weights[i];
        inBranch += weights[i];
        inClass += weights[i];
        all += weights[i];
      } while (++i < sample.to && cellOfRow[rows[i]] == own);
      cells[branch * ofClass.length + label] = cell;
      ofBranch[branch] = inBranch;
      ofClass[label] = inClass;
      total = all;
    }
  }

  /** Adds a stretch of a sample to one branch, with the sums that all rows share in registers. */
  void add(int branch, Columns data, Sample sample, int from, int to) {
    double inBranch = ofBranch[branch];
    double all = total;
    for (int i = from; i < to; i++) {
      int label = data.labels[sample.rows[i]];
      cells[branch * ofClass.length + label] += sample.weights[i];
      ofClass[label] += sample.weights[i];
      inBranch += sample.weights[i];
      all += sample.weights[i];
    }
    ofBranch[branch] = inBranch;
    total = all;
  }

  /** Shares the rows whose value is missing among the branches, as the known rows are shared. */
  void addMissing(Columns data, Sample sample, int attribute) {
    if (data.isComplete(attribute)) {
      return;
    }
    double[] shares = new double[ofBranch.length];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = Utils.eq(total, 0) ? 1.0 / shares.length : ofBranch[branch] / total;
    }
    for (int i = sample.from; i < sample.to; i++) {
      if (Double.isNaN(data.values[attribute][sample.rows[i]])) {
        int label = data.labels[sample.rows[i]];
        ofClass[label] += sample.weights[i];
        total += sample.weights[i];
        for (int branch = 0; branch < shares.length; branch++) {
          double part = shares[branch] * sample.weights[i];
          cells[branch * ofClass.length + label] += part;
          ofBranch[branch] += part;
        }
      }
    }
  }

  /** Each branch's part of a row whose value is missing. Next to nothing counts as none. */
  double[] shares() {
    double[] shares = new double[ofBranch.length];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = Utils.gr(ofBranch[branch] / total, 0) ? ofBranch[branch] / total : 0;
    }
    return shares;
  }

  /** The weight of the first class that no later one clearly exceeds. */
  double majority() {
    double most = 0;
    for (double weight : ofClass) {
      if (weight > most && Utils.gr(weight, most)) {
        most = weight;
      }
    }
    return most == 0 ? ofClass[0] : most;
  }

  double errors() {
    return total - majority();
  }

  /** The last branch among the heaviest. */
  int largestBranch() {
    int largest = 0;
    for (int branch = 1; branch < ofBranch.length; branch++) {
      largest = Utils.grOrEq(ofBranch[branch], ofBranch[largest]) ? branch : largest;
    }
    return largest;
  }

  /** The class distribution in a branch, or in the whole if the branch is -1 or empty. */
  double[] distribution(int branch, boolean laplace) {
    boolean inBranch = branch >= 0 && Utils.gr(ofBranch[branch], 0);
    double all = inBranch ? ofBranch[branch] : total;
    double[] distribution = new double[ofClass.length];
    for (int k = 0; k < distribution.length; k++) {
      double own = inBranch ? cells[branch * ofClass.length + k] : ofClass[k];
      if (laplace) {
        distribution[k] = (own + 1) / (all + ofClass.length);
      } else {
        distribution[k] = Utils.eq(all, 0) ? 0 : own / all;
      }
    }
    return distribution;
  }
}
