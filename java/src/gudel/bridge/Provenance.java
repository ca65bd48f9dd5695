package gudel.bridge;

import gudel.learn.OwnLearner;
import java.io.IOException;
import java.net.URLClassLoader;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import weka.classifiers.meta.Vote;
import weka.classifiers.misc.InputMappedClassifier;
import weka.classifiers.misc.SerializedClassifier;
import weka.core.Instances;
import weka.core.WekaPackageLibIsolatingClassLoader;

/**
 * Finds code that is neither Java's, Weka's own nor ours. It may keep state in static fields, as
 * LibSVM and LibLINEAR keep a random generator, and so must not run on two threads.
 */
public final class Provenance {

  private Provenance() {}

  /** The name of such a class anywhere inside the object, or null. */
  public static String thirdPartyIn(Object scheme) throws IOException {
    String[] first = {null};
    Parts.visit(
        scheme,
        part -> {
          if (first[0] == null && (!isKnown(part.getClass()) || loadsModels(part))) {
            first[0] = part.getClass().getName();
          }
        });
    return first[0];
  }

  /** The jars and folders that hold such code. A package counts with its libraries. */
  public static String[] codeIn(Object scheme) throws IOException {
    Set<String> places = new TreeSet<>();
    Parts.visit(
        scheme,
        part -> {
          if (!isKnown(part.getClass())) {
            places.add(part.getClass().getProtectionDomain().getCodeSource().getLocation() + "");
            ClassLoader loader = part.getClass().getClassLoader();
            if (loader instanceof WekaPackageLibIsolatingClassLoader) {
              Arrays.stream(((URLClassLoader) loader).getURLs()).forEach(u -> places.add(u + ""));
            }
          }
        });
    return places.toArray(new String[0]);
  }

  /** Whether one of our own learners is anywhere inside the object. */
  public static boolean holdsOwnLearner(Object scheme) throws IOException {
    boolean[] found = {false};
    Parts.visit(scheme, part -> found[0] |= part instanceof OwnLearner);
    return found[0];
  }

  private static boolean isKnown(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null
        || Objects.equals(source, Instances.class.getProtectionDomain().getCodeSource())
        || Objects.equals(source, Provenance.class.getProtectionDomain().getCodeSource());
  }

  /** What these will load from files cannot be seen yet. */
  private static boolean loadsModels(Object part) {
    return part instanceof SerializedClassifier
        || part instanceof InputMappedClassifier
        || part instanceof Vote && Arrays.asList(((Vote) part).getOptions()).contains("-P");
  }
}
