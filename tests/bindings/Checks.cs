using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;

/// <summary>All the test framework that the C# tests need.</summary>
static class Checks
{
    public static void Expect(bool condition, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
    {
        if (!condition) throw new InvalidDataException($"{Path.GetFileName(file)}:{line} does not hold");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new InvalidDataException($"there was no {typeof(T).Name}");
    }

    /// <summary>Runs each public static method, and returns how many failed.</summary>
    public static int RunAll(Type tests)
    {
        int failures = 0;
        foreach (MethodInfo test in tests.GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Console.WriteLine(test.Name.Replace('_', ' '));
            try { test.Invoke(null, null); }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED: {failure.InnerException}");
                ++failures;
            }
        }
        return failures;
    }
}
