package gudel.fast;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.core.Utils;

/** Weka's NaiveBayes, working out the likelihoods of each value once, not once for each row. */
public final class FastNaiveBayes implements Learner.Model {

  /** No likelihood counts as less than this, and products that all fall below it are scaled up. */
  static final double TINY = 1e-75;

  private static final double HUGE = 1e75;

  private final double[] priors;

  /** For a nominal attribute, by label and class. */
  private final double[][][] ofLabel;

  private final Normals[] normals;

  FastNaiveBayes(Columns data, int[] drawn, double[] weightOfRow) {
    Sample sample = Sample.labelled(data, drawn, weightOfRow);
    int attributes = data.values.length;
    // Weka sorts the rows by each numeric attribute in turn, and then adds them up in that order.
    IntStream numeric = IntStream.range(0, attributes).filter(data::isNumeric);
    Ranking[] columns = numeric.mapToObj(data::ranking).toArray(Ranking[]::new);
    new UnstableSort(sample.size()).sort(sample, columns);
    Sample[] byClass = sample.byClass(data);
    ofLabel = new double[attributes][][];
    normals = new Normals[attributes];
    for (int a = 0; a < attributes; a++) {
      if (data.isNumeric(a)) {
        normals[a] = new Normals(data, a, byClass);
      } else {
        ofLabel[a] = labelLikelihoods(data, a, sample);
      }
    }
    priors = new double[data.classes];
    Arrays.fill(priors, 1);
    double total = data.classes;
    for (int i = 0; i < sample.size(); i++) {
      priors[data.labels[sample.rows[i]]] += sample.weights[i];
      total += sample.weights[i];
    }
    Utils.normalize(priors, total);
  }

  public FastNaiveBayes(Object[] parts) {
    priors = (double[]) parts[0];
    ofLabel = (double[][][]) parts[1];
    Object[][] ofNormals = (Object[][]) parts[2];
    normals = new Normals[ofNormals.length];
    Arrays.setAll(normals, a -> ofNormals[a] == null ? null : new Normals(ofNormals[a]));
  }

  @Override
  public Object[] parts() {
    Object[][] ofNormals = new Object[normals.length][];
    Arrays.setAll(ofNormals, a -> normals[a] == null ? null : normals[a].parts());
    return new Object[] {priors, ofLabel, ofNormals};
  }

  @Override
  public void predict(Columns data, int[] rows, double[] out, int offset) {
    double[][][] likelihoods = new double[normals.length][][];
    int[][] rankOf = new int[normals.length][];
    Arrays.setAll(likelihoods, a -> likelihoodsByRank(data.ranking(a), a, rows));
    Arrays.setAll(rankOf, a -> data.ranking(a).rankOf);
    double[] products = new double[priors.length];
    double[][] factors = new double[normals.length][];
    for (int i = 0; i < rows.length; i++) {
      int known = 0;
      for (int a = 0; a < likelihoods.length; a++) {
        factors[known] = likelihoods[a][rankOf[a][rows[i]]];
        known += factors[known] == null ? 0 : 1;
      }
      System.arraycopy(priors, 0, products, 0, products.length);
      multiply(products, factors, known);
      Utils.normalize(products);
      System.arraycopy(products, 0, out, offset + i * products.length, products.length);
    }
  }

  /** While one class stays above the bound, so does the largest, and four steps can be one. */
  private static void multiply(double[] products, double[][] factors, int count) {
    int leader = 0;
    for (int a = 0; a < count; ) {
      if (a + 4 <= count && staysLarge(products[leader], leader, factors, a)) {
        byFour(products, factors[a], factors[a + 1], factors[a + 2], factors[a + 3]);
        a += 4;
      } else {
        for (int k = 0; k < products.length; k++) {
          products[k] *= factors[a][k];
        }
        a++;
        leader = rescale(products);
      }
    }
  }

  private static boolean staysLarge(double product, int label, double[][] factors, int first) {
    boolean large = true;
    for (int a = first; a < first + 4; a++) {
      product *= factors[a][label];
      large &= product >= TINY;
    }
    return large;
  }

  private static void byFour(double[] products, double[] a, double[] b, double[] c, double[] d) {
    for (int k = 0; k < products.length; k++) {
      products[k] = products[k] * a[k] * b[k] * c[k] * d[k];
    }
  }

  /** The classes' likelihoods of each value that the rows have; null for the missing value. */
  private double[][] likelihoodsByRank(Ranking ranking, int attribute, int[] rows) {
    boolean[] occurs = new boolean[ranking.distinct.length + 1];
    ranking.mark(rows, occurs);
    if (normals[attribute] != null) {
      return normals[attribute].likelihoods(ranking.distinct, occurs);
    }
    double[][] byRank = new double[occurs.length][];
    for (int rank = 0; rank < ranking.distinct.length; rank++) {
      byRank[rank] = ofLabel[attribute][(int) ranking.distinct[rank]];
    }
    return byRank;
  }

  /** Scales the products up if all are tiny, and returns the class with the largest. */
  private static int rescale(double[] products) {
    int largest = Utils.maxIndex(products);
    if (products[largest] > 0 && products[largest] < TINY) {
      for (int k = 0; k < products.length; k++) {
        products[k] *= HUGE;
      }
    }
    return largest;
  }

  /** With Laplace's correction. */
  private static double[][] labelLikelihoods(Columns data, int attribute, Sample sample) {
    double[][] counts = new double[data.labelCounts[attribute]][data.classes];
    double[] totals = new double[data.classes];
    Arrays.stream(counts).forEach(ofClasses -> Arrays.fill(ofClasses, 1));
    Arrays.fill(totals, counts.length);
    for (int i = 0; i < sample.size(); i++) {
      int row = sample.rows[i];
      if (!Double.isNaN(data.values[attribute][row])) {
        counts[(int) data.values[attribute][row]][data.labels[row]] += sample.weights[i];
        totals[data.labels[row]] += sample.weights[i];
      }
    }
    for (double[] ofClasses : counts) {
      Arrays.setAll(ofClasses, k -> Math.max(TINY, ofClasses[k] / totals[k]));
    }
    return counts;
  }
}
