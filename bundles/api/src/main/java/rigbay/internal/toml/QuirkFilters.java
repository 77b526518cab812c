package rigbay.internal.toml;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import rigbay.api.Endpoint;
import rigbay.internal.text.Spelling;

/** Finds what would keep a quirk's filter from ever matching. */
final class QuirkFilters {
  private static final int LONGEST = 4096;
  private static final List<String> PROPERTIES =
      List.of(
          ("platform.name platform.vendor platform.version device.name device.vendor"
                  + " device.vendor.id device.version device.extensions device.type"
                  + " device.type.index device.type.count device.uuid device.pci driver.gpus"
                  + " driver.version"
                  + " driver.library os.name")
              .split(" "));
  private static final List<String> OF_OPENGL =
      List.of(
          ("platform.name platform.vendor platform.version device.name device.vendor"
                  + " device.version driver.version os.name")
              .split(" "));
  private static final Pattern COMPARISON =
      Pattern.compile("(?<!\\\\)\\(\\s*+([^()&|!=<>~\\s]++)\\s*+[<>~]?=([^)]*+)");

  private QuirkFilters() {}

  /** Any property may be one of a third party's API. */
  static Optional<String> mistake(String filter, String api) {
    boolean standard = api.equals("opencl") || api.equals("opengl");
    List<String> known = api.equals("opengl") ? OF_OPENGL : PROPERTIES;
    if (filter.length() > LONGEST) {
      return Optional.of("its filter is past the limit of " + LONGEST + " characters");
    }
    try {
      FrameworkUtil.createFilter(filter);
    } catch (InvalidSyntaxException e) {
      return Optional.of(
          "\"%s\" is not a filter, such as '(&(device.type=GPU)(platform.vendor=Intel\\(R\\)*))'"
              .formatted(filter));
    }
    for (Matcher each = COMPARISON.matcher(filter); each.find(); ) {
      String name = each.group(1);
      String value = each.group(2).strip();
      if (standard && !known.contains(name)) {
        return Optional.of(
            "no device of "
                + api
                + " has the property "
                + name
                + Spelling.closest(name, known)
                    .map(meant -> "; did you mean " + meant + "?")
                    .orElse(", only " + String.join(", ", known)));
      } else if (name.equals(Endpoint.DRIVER_VERSION) && !value.matches("\\*|[^*]*\\d[^*]*")) {
        return Optional.of(
            "driver.version takes numbers and no wildcard; make a range with >= and <=");
      } else if (standard
          && name.equals(Endpoint.DEVICE_TYPE)
          && value.matches("[a-z]+")
          && !each.group().contains("~")) {
        return Optional.of("device.type is GPU, CPU or ACCELERATOR, in capitals");
      }
    }
    return Optional.empty();
  }
}
