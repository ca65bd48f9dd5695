package gudel;

import weka.core.WeightedInstancesHandler;
import weka.filters.unsupervised.attribute.AddNoise;

/**
 * AddNoise for weighted rows, which keep their places and weights. For AddNoise itself,
 * FilteredClassifier resamples them, and a row that is out of bag may then have a copy in the bag.
 */
public final class WeightedNoise extends AddNoise implements WeightedInstancesHandler {

  private static final long serialVersionUID = 1L;
}
