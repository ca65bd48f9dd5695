package gudel.fast;

import weka.core.ContingencyTables;

/** RandomTree's tests where counts are fractions, on rows kept in the order that Weka has. */
final class ResortingSplits extends RandomSplits {

  private final UnstableSort sorter;

  /** For samples of at most so many rows. */
  ResortingSplits(Columns data, int rows) {
    super(data, new Divider(data));
    sorter = new UnstableSort(rows);
  }

  @Override
  Split byCut(int attribute, Sample sample) {
    sorter.sort(sample, data.ranking(attribute));
    double[] column = data.values[attribute];
    int[] rows = sample.rows;
    double[][] sides = new double[2][data.classes];
    int known = 0;
    for (; known < rows.length && !Double.isNaN(column[rows[known]]); known++) {
      sides[1][data.labels[rows[known]]] += sample.weights[known];
    }
    double before = ContingencyTables.entropyOverColumns(sides);
    double[][] counts = new double[2][data.classes];
    double most = -Double.MAX_VALUE;
    int cut = 0;
    for (int i = 1; i < known; i++) {
      sides[0][data.labels[rows[i - 1]]] += sample.weights[i - 1];
      sides[1][data.labels[rows[i - 1]]] -= sample.weights[i - 1];
      if (column[rows[i]] > column[rows[i - 1]]) {
        double gain = before - ContingencyTables.entropyConditionedOnRows(sides);
        if (gain > most) {
          most = gain;
          cut = i;
          System.arraycopy(sides[0], 0, counts[0], 0, data.classes);
          System.arraycopy(sides[1], 0, counts[1], 0, data.classes);
        }
      }
    }
    if (cut == 0) {
      return null;
    }
    return completed(between(attribute, column[rows[cut - 1]], column[rows[cut]]), counts, sample);
  }
}
