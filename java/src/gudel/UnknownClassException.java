package gudel;

import java.io.InvalidClassException;

/** A stream holds a class that no model needs. Its name is in {@code classname}. */
public final class UnknownClassException extends InvalidClassException {

  private static final long serialVersionUID = 1L;

  public UnknownClassException(String name) {
    super(name, "no model needs this class, so it is not loaded.");
  }
}
