// Prints every public type and member of an assembly's Hantei namespace, a line each, with its signature.

using System;
using System.Linq;
using System.Reflection;

static class Members
{
    const BindingFlags Own =
        BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    // The compiler numbers the types behind fixed buffers as it likes.
    static bool IsOffered(Type type) => type.Namespace == "Hantei" && !type.Name.Contains("<");

    // A caller may name an argument or leave it out, so names and defaults count too.
    static string Describe(MemberInfo member)
    {
        if (member is FieldInfo field && field.IsLiteral) return $"{field.Name} = {field.GetRawConstantValue()}";
        if (!(member is MethodBase method)) return member.ToString();
        var names = method.GetParameters().Select(p => p.IsOptional ? $"{p.Name} = {p.RawDefaultValue}" : p.Name);
        return $"{(method.IsStatic ? "static " : "")}{method} [{string.Join(", ", names)}]";
    }

    static void Main(string[] arguments)
    {
        foreach (Type type in Assembly.LoadFrom(arguments[0]).GetExportedTypes().Where(IsOffered))
        {
            Console.WriteLine($"{type} is a {type.BaseType}");
            // A property is there as its accessors, and a nested type by itself.
            foreach (MemberInfo member in type.GetMembers(Own).Where(m => m is FieldInfo || m is MethodBase))
                Console.WriteLine($"{type}: {Describe(member)}");
        }
    }
}
