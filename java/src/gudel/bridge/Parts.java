package gudel.bridge;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.function.Consumer;
import weka.core.Instance;

/** Meets every object inside another, by serialising it to nowhere. */
public final class Parts extends ObjectOutputStream {

  private final Consumer<Object> visitor;

  private Parts(Consumer<Object> visitor) throws IOException {
    super(
        new OutputStream() {
          @Override
          public void write(int ignored) {}
        });
    this.visitor = visitor;
    enableReplaceObject(true);
  }

  static void visit(Object whole, Consumer<Object> visitor) throws IOException {
    try (Parts parts = new Parts(visitor)) {
      parts.writeObject(whole);
    }
  }

  /** Whether a trained model has any row of data inside it. */
  public static boolean holdRows(Object model) throws IOException {
    boolean[] found = {false};
    visit(model, part -> found[0] |= part instanceof Instance);
    return found[0];
  }

  @Override
  protected Object replaceObject(Object part) {
    visitor.accept(part);
    return part;
  }
}
