package gudel.vote;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import weka.core.Option;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.Utils;

/** An option that picks one constant of an enum, on Weka's command line and in its windows. */
public final class Choice<E extends Enum<E>> {

  private final String flag;
  private final E byDefault;
  private final String description;
  private final E[] constants;
  private final Tag[] tags;

  public Choice(String flag, E byDefault, String description) {
    this.flag = flag;
    this.byDefault = byDefault;
    this.description = description;
    constants = byDefault.getDeclaringClass().getEnumConstants();
    tags = new Tag[constants.length];
    Arrays.setAll(tags, i -> new Tag(i, name(constants[i]), name(constants[i]), false));
  }

  public static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public E byDefault() {
    return byDefault;
  }

  public String description() {
    return description;
  }

  public Option option() {
    String help = description + " (default " + name(byDefault) + ")";
    String synopsis = "-" + flag + " <" + names("|") + ">";
    return new Option("\t" + help.replace(". ", ".\n\t"), flag, 1, synopsis);
  }

  /** Takes this option out of a command line. */
  public E parse(String[] options) throws Exception {
    String given = Utils.getOption(flag, options);
    for (E constant : constants) {
      if (given.isEmpty() ? constant == byDefault : name(constant).equalsIgnoreCase(given)) {
        return constant;
      }
    }
    throw new IllegalArgumentException(
        "Unknown -" + flag + " '" + given + "'. Choose from " + names(", ") + ".");
  }

  public String[] words(E chosen) {
    return new String[] {"-" + flag, name(chosen)};
  }

  public SelectedTag tag(E chosen) {
    return new SelectedTag(chosen.ordinal(), tags);
  }

  public E constant(SelectedTag selected) {
    return constants[selected.getSelectedTag().getID()];
  }

  private String names(String separator) {
    return Arrays.stream(constants).map(Choice::name).collect(Collectors.joining(separator));
  }
}
