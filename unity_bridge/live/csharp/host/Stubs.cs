using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// Makes the class that takes the place of a stubbed one. Its methods ask Python, which has the rules of stubs.
    public static class Stubs
    {
        const string Cell = "Behaviours.Runtime.RuntimeValueData";
        const string TaskData = "Behaviours.Graph.Runtime.RuntimeTaskData";

        static readonly Dictionary<string, Type> made = new Dictionary<string, Type>();
        static ModuleBuilder module;

        /// A subclass of a package's base class, with these methods.
        public static Type Subclass(Type parent, List<object> methods)
        {
            string key = Json.Write(new object[] { parent.FullName, methods });
            if (made.ContainsKey(key)) return made[key];
            module = module ?? AssemblyBuilder
                .DefineDynamicAssembly(new AssemblyName("UnityBridge.Stubs"), AssemblyBuilderAccess.Run)
                .DefineDynamicModule("Stubs");
            TypeBuilder type = module.DefineType("UnityBridge.Stub" + made.Count, TypeAttributes.Public, parent);
            foreach (string name in methods) Define(type, name);
            return made[key] = type.CreateType();
        }

        /// What each of those methods calls.
        public static object Call(Object stub, string method, object data, float dt) =>
            new StubCall(data).Make(stub, method, dt);

        /// A graph finds a task's private method by the title of a port. The other packages call a virtual one.
        static void Define(TypeBuilder type, string name)
        {
            MethodInfo hook = type.BaseType.Namespace == "Behaviours.Graph" ? null : type.BaseType.GetMethod(name);
            Type result = hook?.ReturnType ?? Assemblies.Require(Cell);
            Type[] parameters = hook?.GetParameters().Select(each => each.ParameterType).ToArray()
                ?? new[] { Assemblies.Require(TaskData) };
            var access = hook == null ? MethodAttributes.Private : MethodAttributes.Public | MethodAttributes.Virtual;
            ILGenerator code = type.DefineMethod(name, access, result, parameters).GetILGenerator();
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(OpCodes.Ldstr, name);
            code.Emit(OpCodes.Ldarg_1);
            if (parameters.Length > 1) code.Emit(OpCodes.Ldarg_2);
            else code.Emit(OpCodes.Ldc_R4, 0f);
            code.Emit(OpCodes.Call, typeof(Stubs).GetMethod("Call"));
            if (result == typeof(void)) code.Emit(OpCodes.Pop);
            else code.Emit(OpCodes.Unbox_Any, result);
            code.Emit(OpCodes.Ret);
        }
    }
}
