package rigbay.internal.json;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import rigbay.api.Caller;
import rigbay.api.Device;
import rigbay.api.DeviceStatus;
import rigbay.api.Drain;
import rigbay.api.HistoryEntry;
import rigbay.api.Holder;
import rigbay.api.PluginStatus;
import rigbay.api.Status;
import rigbay.api.Usage;
import rigbay.api.Waiter;
import rigbay.api.locality.Place;

/**
 * The JSON shape of the machine's status, as maps and lists that any JSON writer takes. It needs
 * nothing but the API. Unknown values are left out.
 */
public final class StatusJson {
  private StatusJson() {}

  /** Returns the object with {@code devices} and {@code problems}. Places go by device name. */
  public static Map<String, Object> inventory(Status status, Map<String, Place> places) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("devices", status.devices().stream().map(each -> device(each, places)).toList());
    json.put("problems", status.problems());
    return json;
  }

  /** Returns the object for one lease. */
  public static Map<String, Object> holder(Holder holder) {
    Map<String, Object> json = caller(holder.caller());
    putText(json, "id", holder.id());
    json.put("since", holder.since().toString());
    json.put("devices", holder.devices());
    json.put("stuck", holder.stuck());
    json.put("leftovers", holder.leftovers());
    putText(json, "label", holder.label());
    return json;
  }

  /** Returns the object for one waiting request. */
  public static Map<String, Object> waiter(Waiter waiter) {
    Map<String, Object> json = caller(waiter.caller());
    json.put("since", waiter.since().toString());
    json.put("request", waiter.request());
    json.put("reason", waiter.reason());
    json.put("suspended", waiter.suspended());
    json.put("priority", waiter.priority());
    putText(json, "label", waiter.label());
    return json;
  }

  /** Returns the object for one entry of the history. */
  public static Map<String, Object> lease(HistoryEntry entry) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", entry.id());
    putText(json, "label", entry.label());
    putText(json, "user", entry.user());
    putText(json, "program", entry.program());
    json.put("devices", entry.devices());
    json.put("since", entry.since().toString());
    entry.until().ifPresent(until -> json.put("until", until.toString()));
    entry
        .waited()
        .ifPresent(waited -> json.put("waited", BigDecimal.valueOf(waited.toMillis(), 3)));
    json.put("outcome", word(entry.outcome()));
    entry.status().ifPresent(status -> json.put("status", status));
    return json;
  }

  /** Returns the object for one version of a plugin. */
  public static Map<String, Object> plugin(PluginStatus plugin) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", plugin.name());
    putText(json, "version", plugin.version());
    json.put("state", word(plugin.state()));
    plugin.reason().ifPresent(reason -> json.put("reason", reason));
    plugin.file().ifPresent(file -> json.put("file", file.toString()));
    json.put("pins", plugin.pins());
    return json;
  }

  /** Returns the word by which users know a state or an origin. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns what a device is, without its state. */
  public static Map<String, Object> identity(Device device) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", device.name());
    json.put("type", device.type());
    device.model().ifPresent(model -> json.put("model", model));
    device.vendor().ifPresent(vendor -> json.put("vendor", vendor));
    device.uuid().ifPresent(uuid -> json.put("uuid", uuid));
    device.pci().ifPresent(pci -> json.put("pci", pci));
    return json;
  }

  private static Map<String, Object> device(DeviceStatus status, Map<String, Place> places) {
    Device device = status.device();
    Map<String, Object> json = identity(device);
    Place place = places.get(device.fullName());
    if (place != null) {
      json.put("numa_nodes", place.numaNodes());
      json.put("cpus", place.cpus().toString());
    }
    if (device.integrated()) {
      json.put("integrated", true);
    }
    json.put("state", word(status.state()));
    status.reason().ifPresent(reason -> json.put("reason", reason));
    status.holder().ifPresent(holder -> json.put("holder", holder(holder)));
    status.drain().ifPresent(drain -> json.put("drain", drain(drain)));
    status.usage().ifPresent(usage -> json.put("usage", usage(usage)));
    json.put("resources", device.resources());
    Map<String, String> values = new LinkedHashMap<>();
    Map<String, String> origins = new LinkedHashMap<>();
    for (var tag : device.tags().entrySet()) {
      values.put(tag.getKey(), tag.getValue().value());
      origins.put(tag.getKey(), word(tag.getValue().origin()));
    }
    json.put("tags", values);
    json.put("tag_origins", origins);
    json.put("drivers", drivers(device));
    return json;
  }

  private static List<String> drivers(Device device) {
    return device.endpoints().stream().map(endpoint -> endpoint.driver()).distinct().toList();
  }

  private static Map<String, Object> caller(Caller caller) {
    Map<String, Object> json = new LinkedHashMap<>();
    if (caller.pid() != 0) {
      json.put("pid", caller.pid());
      json.put("user", caller.user());
      json.put("program", caller.program());
    }
    return json;
  }

  private static Map<String, Object> drain(Drain drain) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("user", drain.user());
    putText(json, "reason", drain.reason());
    json.put("since", drain.since().toString());
    drain.until().ifPresent(until -> json.put("until", until.toString()));
    return json;
  }

  private static Map<String, Object> usage(Usage usage) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("time", usage.time().toString());
    usage.memory().ifPresent(bytes -> json.put("memory", bytes));
    usage.utilization().ifPresent(percent -> json.put("utilization", percent));
    usage.temperature().ifPresent(celsius -> json.put("temperature", celsius));
    usage
        .processes()
        .ifPresent(all -> json.put("processes", all.stream().map(StatusJson::occupant).toList()));
    json.put("unleased", usage.unleased());
    json.put("warnings", usage.warnings());
    return json;
  }

  private static Map<String, Object> occupant(Usage.Occupant process) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("pid", process.pid());
    json.put("program", process.program());
    process.memory().ifPresent(bytes -> json.put("memory", bytes));
    json.put("lease", word(process.lease()));
    return json;
  }

  private static void putText(Map<String, Object> json, String key, String text) {
    if (!text.isEmpty()) {
      json.put(key, text);
    }
  }
}
