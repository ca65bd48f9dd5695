package weka.filters.supervised.instance;

import weka.core.Capabilities;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.SimpleBatchFilter;

/** Like SMOTE, it adds rows between each training row and its nearest neighbour of that class. */
public class Midpoints extends SimpleBatchFilter {

  @Override
  public String globalInfo() {
    return "Adds rows between neighbours.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enableAll();
    return capabilities;
  }

  @Override
  protected Instances determineOutputFormat(Instances format) {
    return new Instances(format, 0);
  }

  @Override
  public boolean input(Instance row) throws Exception {
    if (!isFirstBatchDone()) {
      return super.input(row);
    }
    push(row);
    return true;
  }

  @Override
  protected Instances process(Instances rows) {
    Instances more = new Instances(rows);
    for (Instance row : rows) {
      Instance nearest =
          rows.stream()
              .filter(other -> other != row && other.classValue() == row.classValue())
              .min((one, other) -> Double.compare(gap(row, one), gap(row, other)))
              .orElse(row);
      for (double step : new double[] {0.1, 0.3}) {
        double[] values = row.toDoubleArray();
        for (int a = 0; a < values.length; a++) {
          values[a] += step * (nearest.value(a) - values[a]);
        }
        more.add(new DenseInstance(1, values));
      }
    }
    return more;
  }

  private static double gap(Instance one, Instance other) {
    double sum = 0;
    for (int a = 0; a < one.numAttributes(); a++) {
      sum += Math.abs(one.value(a) - other.value(a));
    }
    return sum;
  }
}
