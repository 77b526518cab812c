package rigbay.api;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One physical card or part of one, one software device, or anything else that can be leased whole.
 *
 * @param name unique among this process's devices of its type. It is a label and not an identity: a
 *     process that sees other cards may give this one another name.
 * @param type the name of its type, such as {@code gpu}
 * @param uuid in lower case, as 8-4-4-4-12 hexadecimal digits
 * @param pci in lower case, as {@code 0000:01:00.0}; the {@linkplain Endpoint#DEVICE_PART parts} of
 *     a card can share it
 * @param integrated whether it is known to share the host's memory
 * @param resources sizes are in bytes, and an unknown value is absent
 * @param endpoints each way in which a driver reaches it; none for a device tied to no hardware
 */
public record Device(
    String name,
    String type,
    Optional<String> model,
    Optional<String> vendor,
    Optional<String> uuid,
    Optional<String> pci,
    boolean integrated,
    Map<String, BigDecimal> resources,
    Map<String, Tag> tags,
    List<Endpoint> endpoints) {
  public Device {
    resources = Collections.unmodifiableMap(new LinkedHashMap<>(resources));
    tags = Collections.unmodifiableMap(new TreeMap<>(tags));
    endpoints = List.copyOf(endpoints);
  }

  /** Returns the first endpoint of an API, such as {@code opencl} or {@code cuda}. */
  public Optional<Endpoint> endpoint(String api) {
    return endpoints.stream().filter(endpoint -> endpoint.api().equals(api)).findFirst();
  }

  /** Returns what the first of its endpoints that has a property gives for it. */
  public Optional<String> property(String key) {
    for (Endpoint endpoint : endpoints) {
      if (endpoint.properties().containsKey(key)) {
        return endpoint.property(key);
      }
    }
    return Optional.empty();
  }

  /** Returns {@code TYPE/NAME}, which no device of another type has. */
  public String fullName() {
    return type + "/" + name;
  }

  /** Returns whether a text is its name or its full name. */
  public boolean isCalled(String text) {
    return text.equals(name) || text.equals(fullName());
  }

  /** Returns this device under another name. */
  public Device withName(String name) {
    return new Device(name, type, model, vendor, uuid, pci, integrated, resources, tags, endpoints);
  }

  /** Returns this device with these tags in place of its own. */
  public Device withTags(Map<String, Tag> tags) {
    return new Device(name, type, model, vendor, uuid, pci, integrated, resources, tags, endpoints);
  }

  /** Returns this device with these resources in place of its own. */
  public Device withResources(Map<String, BigDecimal> resources) {
    return new Device(name, type, model, vendor, uuid, pci, integrated, resources, tags, endpoints);
  }

  /** Returns this device with these endpoints in place of its own. */
  public Device withEndpoints(List<Endpoint> endpoints) {
    return new Device(name, type, model, vendor, uuid, pci, integrated, resources, tags, endpoints);
  }
}
