package gudel.bridge;

import gudel.fast.LoneRandom;
import java.util.Arrays;
import java.util.Random;
import weka.core.Attribute;
import weka.core.Instances;

/** Weka's own cross-validation folds, as row numbers, in any order and from any thread. */
public final class Folds {

  private final int count;
  private final int[] stratified;
  // Weka shuffles each training set with the one generator, so each fold needs its state then.
  private final LoneRandom[] generatorAt;

  public Folds(Instances data, int count, int seed) {
    this.count = count;
    LoneRandom generator = new LoneRandom(seed);
    Instances rows = numbered(data);
    rows.randomize(generator);
    rows.stratify(count);
    stratified = numbers(rows);
    generatorAt = new LoneRandom[count];
    for (int fold = 0; fold < count; fold++) {
      generatorAt[fold] = generator.copy();
      training(fold, generator);
    }
  }

  /** The order in which Weka's command line cuts a percentage split. */
  public static int[] shuffled(Instances data, int seed) {
    Instances rows = numbered(data);
    rows.randomize(new Random(seed));
    return numbers(rows);
  }

  public int[] training(int fold) {
    return training(fold, generatorAt[fold].copy());
  }

  public int[] test(int fold) {
    return Arrays.copyOfRange(stratified, start(fold), start(fold + 1));
  }

  /** The first folds take the rows that are left over. */
  private int start(int fold) {
    return fold * (stratified.length / count) + Math.min(fold, stratified.length % count);
  }

  /** The other folds' rows, shuffled as Instances.randomize would, without a copy of each row. */
  private int[] training(int fold, Random generator) {
    int after = stratified.length - start(fold + 1);
    int[] rows = Arrays.copyOf(stratified, start(fold) + after);
    System.arraycopy(stratified, start(fold + 1), rows, start(fold), after);
    for (int i = rows.length - 1; i > 0; i--) {
      int other = generator.nextInt(i + 1);
      int row = rows[other];
      rows[other] = rows[i];
      rows[i] = row;
    }
    return rows;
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
