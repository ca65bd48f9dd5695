package weka.classifiers.meta;

import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Weka's own comes only from its online repository. As in that, a member here can answer only after
 * its own change to the row, which the forest keeps in an array.
 */
public class RotationForest extends IteratedSingleClassifierEnhancer {
  private double[][] shifts;

  public RotationForest() {
    m_Classifier = new weka.classifiers.trees.J48();
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    super.buildClassifier(data);
    shifts = new double[m_Classifiers.length][];
    for (int i = 0; i < shifts.length; i++) {
      shifts[i] = new double[] {i - 4.5};
      Instances rotated = new Instances(data, 0);
      for (Instance row : data) {
        rotated.add(rotated(row, i));
      }
      m_Classifiers[i].buildClassifier(rotated);
    }
  }

  private Instance rotated(Instance row, int member) {
    Instance copy = (Instance) row.copy();
    copy.setValue(0, row.value(0) + shifts[member][0] * row.value(1));
    return copy;
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    double[] mean = new double[row.numClasses()];
    for (int i = 0; i < m_Classifiers.length; i++) {
      double[] own = m_Classifiers[i].distributionForInstance(rotated(row, i));
      for (int k = 0; k < mean.length; k++) {
        mean[k] += own[k] / m_Classifiers.length;
      }
    }
    return mean;
  }
}
