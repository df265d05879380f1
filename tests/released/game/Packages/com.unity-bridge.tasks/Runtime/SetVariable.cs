using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>The variable keeps its type. A value that does not fit leaves it as it was, with a warning.</summary>
    [Task(Title = "SetVariable")]
    [Input(Title = "Sync", Order = 0)]
    [Input(Title = "Value", Type = ValueType.Other, Order = 1)]
    [Output(Title = "Sync", Order = 0)]
    public class SetVariable : Task
    {
        public string valueId;

        public override string Title
        {
            get { return title + " [" + valueId + "]"; }
        }

        void Sync(RuntimeTaskData data)
        {
            RuntimeValueData value = data.getValue("Value");
            RuntimeValueData variable = data.runtimeGraph.findRuntimeValue(valueId);
            if (variable == null)
                UnityEngine.Debug.LogWarningFormat("{0}:: There is no variable named {1}", title, valueId);
            else if (!Assign(variable, value))
                UnityEngine.Debug.LogWarningFormat("{0}:: The value does not fit the variable {1}", title, valueId);
            Ports.Fire(data, "Sync");
        }

        static bool Assign(RuntimeValueData variable, RuntimeValueData value)
        {
            Family family = Ports.FamilyOf(variable);
            if (family == Family.None || family != Ports.FamilyOf(value))
                return false;
            double number = Ports.Number(value);
            switch (variable.type)
            {
                case ValueType.Integer:
                    // Casting NaN or too large a number gives a different result on each processor.
                    if (!(number >= int.MinValue && number <= int.MaxValue))
                        return false;
                    variable.iValue = (int)number;
                    break;
                case ValueType.Float: variable.fValue = (float)number; break;
                case ValueType.Bool: variable.bValue = value.bValue; break;
                default: variable.sValue = value.sValue; break;
            }
            return true;
        }
    }
}
