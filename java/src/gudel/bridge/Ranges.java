package gudel.bridge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.core.NormalizableDistance;

/**
 * The columns' ranges in a model's distance functions, as they were after training. IBk and LWL
 * widen them by each row that they are asked about, which changes their later answers.
 */
public final class Ranges {

  private final List<NormalizableDistance> distances = new ArrayList<>();
  private final List<double[][]> trained = new ArrayList<>();

  public Ranges(Classifier model) throws Exception {
    Parts.visit(
        model,
        part -> {
          if (part instanceof NormalizableDistance
              && ((NormalizableDistance) part).getInstances() != null) {
            distances.add((NormalizableDistance) part);
          }
        });
    for (NormalizableDistance distance : distances) {
      trained.add(Arrays.stream(distance.getRanges()).map(double[]::clone).toArray(double[][]::new));
    }
  }

  public boolean isEmpty() {
    return distances.isEmpty();
  }

  void restore() throws Exception {
    for (int i = 0; i < distances.size(); i++) {
      double[][] ranges = distances.get(i).getRanges();
      for (int column = 0; column < ranges.length; column++) {
        System.arraycopy(trained.get(i)[column], 0, ranges[column], 0, ranges[column].length);
      }
    }
  }
}
