package gudel.bridge;

import java.util.Random;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.SerializedObject;

/** Weka's own cross-validation folds, as row numbers, in any order and from any thread. */
public final class Folds {

  private final Instances rows;
  // Weka shuffles each training set with the one generator, so each fold needs its state then.
  private final SerializedObject[] generatorAt;

  public Folds(Instances data, int count, int seed) throws Exception {
    Random generator = new Random(seed);
    rows = numbered(data);
    rows.randomize(generator);
    rows.stratify(count);
    generatorAt = new SerializedObject[count];
    for (int fold = 0; fold < count; fold++) {
      generatorAt[fold] = new SerializedObject(generator);
      rows.trainCV(count, fold, generator);
    }
  }

  /** The order in which Weka's command line cuts a percentage split. */
  public static int[] shuffled(Instances data, int seed) {
    Instances rows = numbered(data);
    rows.randomize(new Random(seed));
    return numbers(rows);
  }

  public int[] training(int fold) {
    Random generator = (Random) generatorAt[fold].getObject();
    return numbers(rows.trainCV(generatorAt.length, fold, generator));
  }

  public int[] test(int fold) {
    return numbers(rows.testCV(generatorAt.length, fold));
  }

  /** A stand-in for the data that holds only each row's number and class. */
  private static Instances numbered(Instances data) {
    Attribute[] columns = {new Attribute("row"), data.classAttribute().copy("class")};
    Instances rows = Tables.empty(columns, data.numInstances());
    double[] values = new double[2 * data.numInstances()];
    for (int i = 0; i < data.numInstances(); i++) {
      values[2 * i] = i;
      values[2 * i + 1] = data.instance(i).classValue();
    }
    Tables.append(rows, values, Tables.weights(data), false);
    rows.setClassIndex(1);
    return rows;
  }

  private static int[] numbers(Instances rows) {
    int[] numbers = new int[rows.numInstances()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = (int) rows.instance(i).value(0);
    }
    return numbers;
  }
}
