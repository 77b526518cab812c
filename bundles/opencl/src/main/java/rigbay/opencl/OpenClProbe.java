package rigbay.opencl;

import com.sun.jna.Pointer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import rigbay.api.Endpoint;
import rigbay.opencl.IcdLoader.Refusal;
import rigbay.os.Os;
import rigbay.spi.OpenClDrivers;
import rigbay.spi.Probe;
import rigbay.spi.Probes;

/** Lists the devices of the one driver that this child's loader is pointed at. */
public final class OpenClProbe implements Probe {
  /** The variable that names the driver's library. Without it the loader finds its own. */
  static final String DRIVER = "RIGBAY_OPENCL_DRIVER";

  /** The variable that names a driver to ask with no loader. */
  static final String BARE_DRIVER = "RIGBAY_OPENCL_BARE_DRIVER";

  private static final long ALL_TYPES = 0xFFFFFFFFL;
  private static final int PLATFORM_VERSION = 0x0901;
  private static final int PLATFORM_NAME = 0x0902;
  private static final int PLATFORM_VENDOR = 0x0903;

  @Override
  public List<Map<String, String>> query() throws IOException {
    String driver = System.getenv(DRIVER);
    if (driver != null) {
      showOnly(driver);
    }
    String bare = System.getenv(BARE_DRIVER);
    IcdLoader loader;
    try {
      loader = bare == null ? IcdLoader.ofSystem() : IcdLoader.ofDriver(bare);
    } catch (UnsatisfiedLinkError e) {
      return List.of(
          problem(bare == null ? DriverAdvice.NO_LOADER : DriverAdvice.notADriver(bare)));
    }
    List<Pointer> platforms = List.copyOf(new LinkedHashSet<>(loader.platforms()));
    if (platforms.isEmpty()) {
      return List.of(
          problem(
              bare == null ? DriverAdvice.noPlatform(driver) : DriverAdvice.offersNothing(bare)));
    }
    List<Map<String, String>> rows = new ArrayList<>();
    List<Map<String, String>> empty = new ArrayList<>();
    for (int index = 0; index < platforms.size(); index++) {
      try {
        List<Map<String, String>> devices = list(loader, platforms, index);
        rows.addAll(devices);
        if (devices.isEmpty()) {
          String name = loader.platformText(platforms.get(index), PLATFORM_NAME);
          empty.add(
              Map.of(
                  Probes.PROBLEM,
                  "the OpenCL driver \"" + name + "\" has no devices",
                  Endpoint.PLATFORM_NAME,
                  name,
                  Endpoint.PLATFORM_VENDOR,
                  loader.platformText(platforms.get(index), PLATFORM_VENDOR)));
        }
      } catch (Refusal e) {
        rows.add(
            problem(
                "this OpenCL driver cannot list its devices: %s; %s"
                    .formatted(e.getMessage(), DriverAdvice.CHECK_CARD)));
      }
    }
    return rows.isEmpty() ? List.of(empty.get(0)) : rows;
  }

  /** A folder with a final slash is the one form that every loader takes. */
  private static void showOnly(String driver) throws IOException {
    // JNA's folder is this child's own, which its parent removes however the child ends.
    Path folder = Files.createTempDirectory(Path.of(System.getProperty("jna.tmpdir")), "vendors");
    Files.writeString(folder.resolve("only.icd"), driver + "\n");
    Os.CURRENT.setVariable(LoaderRules.VENDORS, folder + "/");
    Os.CURRENT.setVariable(LoaderRules.FILENAMES, null);
  }

  /** Counts those that fail their queries too, and one for a platform that cannot list its own. */
  private static int gpusOf(String vendor, IcdLoader loader, List<Pointer> platforms) {
    int gpus = 0;
    for (Pointer platform : platforms) {
      try {
        if (loader.platformText(platform, PLATFORM_VENDOR).equals(vendor)) {
          gpus += loader.devices(platform, DeviceQueries.Type.GPU.bit).size();
        }
      } catch (Refusal e) {
        gpus++;
      }
    }
    return gpus;
  }

  private static List<Map<String, String>> list(
      IcdLoader loader, List<Pointer> platforms, int place) throws Refusal {
    Pointer platform = platforms.get(place);
    String vendor = loader.platformText(platform, PLATFORM_VENDOR);
    String name = loader.platformText(platform, PLATFORM_NAME);
    List<Pointer> devices = loader.devices(platform, ALL_TYPES);
    Map<String, String> common =
        Map.of(
            Endpoint.PLATFORM_NAME,
            name,
            Endpoint.PLATFORM_VENDOR,
            vendor,
            "driver.gpus",
            Integer.toString(gpusOf(vendor, loader, platforms)),
            Endpoint.PLATFORM_VERSION,
            loader.platformText(platform, PLATFORM_VERSION),
            "platform.index",
            Integer.toString(place),
            OpenClDrivers.PLATFORM_DEVICES,
            Integer.toString(devices.size()));
    List<Map<String, String>> rows = new ArrayList<>();
    for (int index = 0; index < devices.size(); index++) {
      try {
        var queries = new DeviceQueries(loader, devices.get(index));
        Map<String, String> row = queries.row();
        row.putAll(common);
        row.put(SightingParser.INDEX, Integer.toString(index));
        // Other programs count in this list, which has the cards that fail their queries too.
        List<Pointer> ofItsType = loader.devices(platform, queries.type().bit);
        if (ofItsType.contains(devices.get(index))) {
          row.put("device.type.index", Integer.toString(ofItsType.indexOf(devices.get(index))));
          row.put("device.type.count", Integer.toString(ofItsType.size()));
        }
        rows.add(row);
      } catch (Refusal e) {
        rows.add(
            problem(
                String.format(
                    "device %d of the OpenCL driver \"%s\" is left out: %s; %s",
                    index, name, e.getMessage(), DriverAdvice.CHECK_CARD)));
      }
    }
    return rows;
  }

  private static Map<String, String> problem(String text) {
    return Map.of(Probes.PROBLEM, text);
  }
}
