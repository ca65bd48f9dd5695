package gudel.bridge;

import gudel.Fields;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.classifiers.meta.Bagging;
import weka.classifiers.meta.GudelStack;
import weka.classifiers.meta.RandomCommittee;
import weka.classifiers.meta.RandomSubSpace;
import weka.classifiers.meta.Vote;

/** Reaches the members of Weka's ensembles. */
public final class Ensembles {

  private static final String ROTATION_FOREST = "weka.classifiers.meta.RotationForest";

  // By the numbers of Vote's rules, from 1. Its median, the sixth, is for numbers.
  private static final String[] OF_VOTE = {
    "probabilistic", "product", "democratic", "minimum", "aristocratic", null
  };

  private Ensembles() {}

  /** RandomForest is a Bagging. */
  public static boolean isOpen(Classifier model) {
    return model instanceof Bagging
        || model instanceof RandomSubSpace
        || model instanceof RandomCommittee
        || model instanceof AdaBoostM1
        || model instanceof Vote
        || model instanceof GudelStack
        || model.getClass().getName().equals(ROTATION_FOREST);
  }

  /** Whether member i is the one that was trained on Bagging's bootstrap i. */
  public static boolean keepsBootstraps(Classifier model) {
    return model instanceof Bagging && !"pruned".equals(ourOption(model, "-weighting"));
  }

  /** Our scheme that, with the ensemble's own weights, is the ensemble's rule; or null. */
  public static String scheme(Classifier ensemble) {
    if (ensemble instanceof Vote) {
      return OF_VOTE[((Vote) ensemble).getCombinationRule().getSelectedTag().getID() - 1];
    }
    if (ensemble instanceof GudelStack) {
      return null;
    }
    // The weights of a GudelBagging are known here only if they are even.
    String scheme = ourOption(ensemble, "-scheme");
    if (scheme != null) {
      boolean isEven = ourOption(ensemble, "-weighting").matches("uniform|pruned");
      return isEven && !scheme.equals("confidence") ? scheme : null;
    }
    return ensemble instanceof AdaBoostM1 ? "democratic" : "probabilistic";
  }

  /** Null unless it is a GudelBagging, which may come from another class loader. */
  private static String ourOption(Classifier model, String flag) {
    if (!model.getClass().getSimpleName().equals("GudelBagging")) {
      return null;
    }
    List<String> words = Arrays.asList(((Bagging) model).getOptions());
    return words.get(words.indexOf(flag) + 1);
  }

  static Classifier[] members(Classifier trained) throws ReflectiveOperationException {
    if (trained instanceof GudelStack) {
      return ((GudelStack) trained).members();
    }
    if (trained instanceof Vote) {
      List<?> loaded = (List<?>) Fields.read(trained, Vote.class, "m_preBuiltClassifiers");
      return Stream.concat(Arrays.stream(((Vote) trained).getClassifiers()), loaded.stream())
          .toArray(Classifier[]::new);
    }
    Class<?> declarer = IteratedSingleClassifierEnhancer.class;
    Classifier[] members = (Classifier[]) Fields.read(trained, declarer, "m_Classifiers");
    if (members == null) {
      throw new IllegalArgumentException("The ensemble has no trained members.");
    }
    if (trained instanceof AdaBoostM1) {
      // Boosting stops early at a member that is perfect or no better than chance.
      int rounds = (Integer) Fields.read(trained, AdaBoostM1.class, "m_NumIterationsPerformed");
      return Arrays.copyOf(members, rounds);
    }
    Classifier[] asked = members.clone();
    for (int i = 0; trained.getClass().getName().equals(ROTATION_FOREST) && i < asked.length; i++) {
      asked[i] = onlyMember(trained, i, asked.length);
    }
    return asked;
  }

  /** A rotated tree needs its filters. So it is a forest whose arrays have only its own entry. */
  private static Classifier onlyMember(Classifier forest, int member, int size)
      throws ReflectiveOperationException {
    Classifier alone = forest.getClass().getConstructor().newInstance();
    for (Class<?> type = forest.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          Object all = field.get(forest);
          boolean isOfEach = all instanceof Object[] && ((Object[]) all).length == size;
          field.set(alone, isOfEach ? Arrays.copyOfRange((Object[]) all, member, member + 1) : all);
        }
      }
    }
    return alone;
  }

  /** The ensemble's own weights for its members. */
  static double[] weights(Classifier trained, int members) throws ReflectiveOperationException {
    if (trained instanceof AdaBoostM1 && members > 1) {
      return Arrays.copyOf((double[]) Fields.read(trained, AdaBoostM1.class, "m_Betas"), members);
    }
    double[] uniform = new double[members];
    Arrays.fill(uniform, 1);
    return uniform;
  }
}
