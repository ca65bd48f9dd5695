package gudel.bridge;

import gudel.UnknownClassException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import weka.classifiers.Classifier;
import weka.core.OptionHandler;
import weka.filters.Filter;

/**
 * The classes that a model may hold: ours, Weka's, the few of the JDK that those use, and other
 * people's learners and filters with the classes that their fields declare. One serves one stream.
 */
final class KnownClasses {

  private static final Pattern OURS_AND_WEKAS =
      Pattern.compile(
          "gudel\\..*|weka\\.(associations|attributeSelection|classifiers|clusterers|core"
              + "|estimators|filters|experiment\\.Stats).*|no\\.uib\\.cipr\\.matrix\\..*");

  // Each of these reads further objects from bytes or from a file, where they are not checked.
  private static final Pattern READERS =
      Pattern.compile("weka\\.(core\\.SerializedObject|classifiers\\.misc\\.SerializedClassifier)");

  private static final Pattern OF_THE_JDK =
      Pattern.compile(
          "java\\.lang\\.(Object|String|StringBuffer|StringBuilder|Enum|Number|Boolean|Byte"
              + "|Character|Short|Integer|Long|Float|Double)"
              + "|java\\.math\\.(BigDecimal|BigInteger|RoundingMode)|java\\.io\\.File"
              + "|java\\.util\\.(ArrayList|ArrayDeque|LinkedList|Vector|Stack|BitSet|Hashtable"
              + "|(Linked)?Hash(Map|Set)|Tree(Map|Set)|List|Map|Set|Random|Date|Locale|regex\\.Pattern"
              + "|(Gregorian)?Calendar|(Simple)?TimeZone|Arrays\\$ArrayList"
              + "|Collections\\$(Empty|Singleton|Synchronized|Unmodifiable)\\w+"
              + "|Properties|UUID|IdentityHashMap|Enum(Map|Set.*)|CollSer"
              + "|ImmutableCollections\\$\\w+|AbstractMap\\$Simple\\w+"
              + "|concurrent\\.(Concurrent|CopyOnWrite|locks\\.|atomic\\.Atomic)[\\w$]+)"
              + "|java\\.text\\.(Format|(Simple)?DateFormat|NumberFormat|DecimalFormat"
              + "|(Date|Decimal)FormatSymbols)|sun\\.util\\.calendar\\.ZoneInfo");

  private static final List<Class<?>> SCHEMES =
      Arrays.asList(Classifier.class, Filter.class, OptionHandler.class);

  private final Set<Class<?>> declared = new HashSet<>();

  void check(Class<?> stored) throws UnknownClassException {
    Class<?> type = elementOf(stored);
    String name = type.getName();
    if (type.isPrimitive() || OF_THE_JDK.matcher(name).matches()) {
      return;
    }
    boolean isKnown =
        OURS_AND_WEKAS.matcher(name).matches()
            || !name.startsWith("weka.gui.") && (isScheme(type) || isDeclared(type));
    if (!isKnown || READERS.matcher(name).matches()) {
      throw new UnknownClassException(name);
    }
    declare(type.getSuperclass());
    for (Field field : type.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
        declare(field.getGenericType());
        declare(field.getType());
      }
    }
  }

  private static boolean isScheme(Class<?> type) {
    return type != null
        && (SCHEMES.stream().anyMatch(scheme -> scheme.isAssignableFrom(type))
            || isScheme(type.getEnclosingClass()));
  }

  private boolean isDeclared(Class<?> type) {
    return declared.stream().anyMatch(known -> known.isAssignableFrom(type));
  }

  /** Types of the JDK and of Weka do not count, since nearly any class is an Object. */
  private void declare(Type type) {
    if (type instanceof ParameterizedType) {
      Arrays.stream(((ParameterizedType) type).getActualTypeArguments()).forEach(this::declare);
    } else if (type instanceof Class) {
      Class<?> element = elementOf((Class<?>) type);
      boolean isCommon = element.getName().matches("(javax?|jdk|sun|com\\.sun|weka)\\..*");
      if (!element.isPrimitive() && !isCommon) {
        declared.add(element);
      }
    }
  }

  private static Class<?> elementOf(Class<?> type) {
    return type.isArray() ? elementOf(type.getComponentType()) : type;
  }
}
