package gudel;

import java.lang.reflect.Field;

/** Reads what Weka keeps in protected fields, from objects that we did not make. */
public final class Fields {

  private Fields() {}

  public static Object read(Object owner, Class<?> declarer, String name)
      throws ReflectiveOperationException {
    Field field = declarer.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
