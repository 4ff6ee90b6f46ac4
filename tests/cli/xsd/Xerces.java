import java.io.File;
import javax.xml.XMLConstants;
import javax.xml.catalog.CatalogFeatures.Feature;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import org.xml.sax.SAXException;

/** Usage: java Xerces.java CATALOG SCHEMA FILE... Prints each file that the JDK's Xerces finds invalid. */
class Xerces {
    public static void main(String[] arguments) throws Exception {
        var factory = SchemaFactory.newDefaultInstance();
        // Nothing is fetched, whatever a schema or document names.
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "file");
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        factory.setProperty(Feature.FILES.getPropertyName(), new File(arguments[0]).toURI().toString());
        factory.setProperty(Feature.RESOLVE.getPropertyName(), "continue");
        var validator = factory.newSchema(new File(arguments[1])).newValidator();
        validator.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
        validator.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        for (int at = 2; at < arguments.length; at++) {
            try {
                validator.validate(new StreamSource(new File(arguments[at])));
            } catch (SAXException fault) {
                System.out.println(arguments[at] + "\t" + fault.getMessage().lines().findFirst().orElse(""));
            }
        }
    }
}
