package gudel.bridge;

import gudel.Predictions;
import gudel.Workers;
import weka.classifiers.RandomizableClassifier;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.WeightedAttributesHandler;
import weka.core.WeightedInstancesHandler;

/** What FilteredClassifier hands to the model inside it, where that model takes weights. */
public final class Filtered {

  public final Instances training;
  final int seed;
  final Passage passage;

  public Filtered(Workers workers, OpenFilter filter, Instances unfiltered) throws Exception {
    Receiver receiver = new Receiver();
    Passage[] made = new Passage[1];
    workers.forEach(1, only -> made[0] = filter.train(receiver, unfiltered));
    training = receiver.received;
    seed = receiver.getSeed();
    passage = made[0];
  }

  /** These test rows as the model gets them. One that the filter removes has no values. */
  public Instances shown(Instances test, int[] numbers) throws Exception {
    Instances shown = training.stringFreeStructure();
    for (Instance row : Predictions.withoutLabels(Tables.select(test, numbers))) {
      Instance passed = passage.pass(row);
      if (passed == null) {
        shown.add(new DenseInstance(shown.numAttributes()));
        continue;
      }
      double[] values = passed.toDoubleArray();
      for (int column = 0; column < values.length; column++) {
        if (shown.attribute(column).isString() && !passed.isMissing(column)) {
          values[column] = shown.attribute(column).addStringValue(passed.stringValue(column));
        }
      }
      shown.add(new DenseInstance(1, values));
    }
    return shown;
  }

  /** Stands in for the model, to catch its data and its seed. */
  private static final class Receiver extends RandomizableClassifier
      implements WeightedInstancesHandler, WeightedAttributesHandler {
    private static final long serialVersionUID = 1L;

    private transient Instances received;

    @Override
    public void buildClassifier(Instances data) {
      received = data;
    }
  }
}
